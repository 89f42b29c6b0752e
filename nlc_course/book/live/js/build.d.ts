// What bundle.mjs fills in.

/** The files that hold Python. */
declare const PARTS: string[];
/** The text of worker.js. */
declare const WORKER: string;
/** The widgets' style sheet. */
declare const STYLE: string;
