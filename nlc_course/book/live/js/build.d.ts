// What bundle.mjs fills in.

/** The files that hold Python. */
declare const PARTS: string[];
/** The text of worker.js. */
declare const WORKER: string;
/** The widgets' style sheet. */
declare const STYLE: string;
/** The file of the editor, and what it defines once it is loaded. */
declare const EDITOR: string;
declare const nlcEditor: typeof import("./editor.js");
/** The same for the code that shows a run's output. */
declare const OUTPUT: string;
declare const nlcOutput: typeof import("./output.js");
