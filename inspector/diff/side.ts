// One of the two frames that are compared: its commands, found by a replay that draws nothing.
import { type Command, type Entry, FactFinder } from '../../rasterizer/journal.ts';
import type { Image } from '../../rasterizer/trace.ts';
import type { Recording } from '../../scene/recording/recording.ts';
import { Playback } from '../replay/playback.ts';

export class Side {
  readonly commands: Command[] = [];
  /** For each command. */
  readonly entries: Entry[] = [];
  readonly calls: number[] = [];
  readonly finder: FactFinder;
  private readonly playback: Playback;

  /** The data of its commands can be read until it is closed. */
  constructor(readonly recording: Recording) {
    const playback = (this.playback = new Playback(recording));
    playback.steps(() => ({ probes: false, extent: 'nothing' }));
    this.finder = new FactFinder(playback.journal);
    playback.journal.entries.forEach((entry, at) => {
      const command = this.finder.commandOf(entry);
      if (command === null) return;
      this.commands.push(command);
      this.entries.push(entry);
      this.calls.push(playback.entryCalls[at]);
    });
  }

  /** The numbers of all the images that a command looks up or copies. */
  imagesRead(index: number): number[] {
    const images = this.entries[index].effects.inputs.filter((input) => 'format' in input) as Image[];
    return [
      ...Object.values(this.commands[index].reads),
      ...images.map((image) => this.playback.journal.numberOf(image)),
    ];
  }

  close(): void {
    this.playback.close();
  }
}
