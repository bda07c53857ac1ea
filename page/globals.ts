// `exact-gl/globals`: importing it makes this realm a page, alone or on top of a test runner's DOM.
import { installPageGlobals } from './node/globals/index.ts';

installPageGlobals();
