// A process that draws one picture, says so, and ends. Arguments: the side, and a three.js scene.
import { defineScene, openContext } from '../../scene/scene.ts';
import { framesOf } from '../frames.ts';
import { load } from '../implementations.ts';
import { THREE_SCENES } from '../workloads/core/three.ts';

const [side, name] = process.argv.slice(2) as ['ours' | 'reference', string];

const scene = await THREE_SCENES[name][1]();
const { createContext } = await load(side);
const gl = openContext(defineScene({ name, draw: scene.setUp, size: [scene.size[0], scene.size[1]] }), createContext);
(await framesOf(scene, gl)).draw();
console.log('drawn');
