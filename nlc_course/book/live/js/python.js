// The page's one Python. It is loaded when it is first asked for, and serves one request at a time.
import { load } from "./load.js";

/** @typedef {{kind: string, text: string, entry: string, traits: Record<string, any>}} Message */
/** @typedef {(message: Message) => void} Listener */

/** @type {string[]} */
const parts = [];
/** @type {Worker | undefined} */
let worker;
let queue = Promise.resolve();
/** Aborts when this Python ends, and with it all that waits on it or lives in it. */
export let life = new AbortController();

Object.assign(window, {
  nlcPart(/** @type {number} */ n, /** @type {string} */ text) {
    parts[n] = text;
  },
});

/** @param {(text: string) => void} say */
function download(say) {
  const progress = () => say(`Loading Python: ${parts.filter(Boolean).length} of ${PARTS.length}…`);
  progress();
  return Promise.all([OUTPUT, ...PARTS].map((name) => load(name).then(progress)));
}

/** @param {Worker} to @param {object} request @param {Listener} listen @returns {Promise<void>} */
function exchange(to, request, listen) {
  return new Promise((resolve) => {
    const crash = (/** @type {string} */ why) =>
      stop(`Python crashed (${why}). Your code is kept: press Run to start again.`);
    to.onerror = (event) => crash(event.message ?? "it could not start in this browser");
    to.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      if (message.kind === "done") resolve();
      else if (message.kind === "crash") crash(message.text);
      else listen(message);
    };
    to.postMessage(request);
  });
}

/** A worker cannot be interrupted, only ended. The next request starts another. */
export function stop(why = "Stopped. Your code is kept.") {
  worker?.terminate();
  worker = undefined;
  queue = Promise.resolve();
  life.abort(new Error(why));
  life = new AbortController();
}

/**
 * Rejects if Python ends first.
 * @param {object} request @param {Listener} listen @param {(text: string) => void} say
 */
export function ask(request, listen, say) {
  const { signal } = life;
  const tell = (/** @type {string} */ text) => signal.aborted || say(text);
  tell("Waiting for another box…");
  const turn = queue.then(async () => {
    if (!worker) {
      await download(tell);
      signal.throwIfAborted();
      tell("Starting Python…");
      // From a file, only a data: address can make a worker.
      worker = new Worker(`data:text/javascript,${encodeURIComponent(WORKER)}`, { type: "module" });
      await exchange(worker, { parts }, ({ text }) => tell(text));
    }
    tell("Running…");
    await exchange(worker, request, listen);
  });
  queue = turn.catch(() => {});
  return new Promise((resolve, reject) => {
    const ended = () => reject(signal.reason);
    signal.addEventListener("abort", ended);
    turn.then(resolve, reject).finally(() => signal.removeEventListener("abort", ended));
  });
}
