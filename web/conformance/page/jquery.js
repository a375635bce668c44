// Plugins look for jQuery on the window, so this is imported before them.
import jQuery from 'jquery';

Object.assign(window, { jQuery, $: jQuery });

export default jQuery;
