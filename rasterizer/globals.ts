// `exact-gl/globals`: importing it installs what libraries expect of a web page. Import it before them.
import { installPage } from './page.ts';

installPage();
