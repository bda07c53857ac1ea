// The shading language. A case's name starts with the version of GLSL ES that it is written in.

import { group } from '../case.ts';
import { builtIns } from './built-ins.ts';
import { shaderInterface } from './interface.ts';
import { language } from './language.ts';

export const glsl = group('glsl', language, builtIns, shaderInterface);
