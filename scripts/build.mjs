// `npm run build`, which npm also runs when the package is packed or installed from git.
import { compile } from './compile.mjs';
import { installPackages } from './npm-packages.mjs';

installPackages();
// Checking types is left to `npm run test:long`, so that an install from git does not wait for it.
compile('--noCheck');
