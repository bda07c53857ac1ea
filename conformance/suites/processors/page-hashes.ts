// Prints a line with a hash for the picture of each HTML file on the command line. Every machine must print the same.
import { renderSceneFile } from '../../../scene/loading/run-file.ts';
import { hashOf } from '../../../scene/recording/hash.ts';

/** In seconds. An emulated processor may take minutes over one of a page's tasks. */
const TIMEOUT = 3600;

// What a page logs must not come between the lines.
const print = process.stdout.write.bind(process.stdout);
process.stdout.write = () => true;

for (const file of process.argv.slice(2)) {
  const { image, faults } = await renderSceneFile(file, { timeout: TIMEOUT });
  if (faults.length > 0) throw new Error(`${file} has a fault: ${faults[0]}`);
  print(`${image.width}x${image.height}:${hashOf(image.data)} ${file}\n`);
}
