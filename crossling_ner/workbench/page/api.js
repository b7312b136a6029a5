// Talking to the server.

export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {number} status HTTP's, or 0 if the server did not answer.
   * @param {Question} [question] whose answer would lift the refusal of a file.
   */
  constructor(message, status, question) {
    super(message);
    this.status = status;
    this.question = question;
  }
}

/**
 * For `catch`, after a request that got no answer, or only the start of one.
 * @returns {never}
 */
export function unanswered() {
  throw new Refusal("the program behind this page did not answer", 0);
}

/** @param {unknown} error */
export function isUnanswered(error) {
  return error instanceof Refusal && error.status === 0;
}

/**
 * @param {string} method
 * @param {string} route what follows `api/`.
 * @param {object} [body] a file is sent as it is, and anything else as JSON.
 * @returns {Promise<any>}
 */
export async function send(method, route, body) {
  const isFile = body instanceof Blob;
  const response = await fetch(`api/${route}`, {
    method,
    headers: { "Content-Type": isFile ? "application/octet-stream" : "application/json" },
    body: isFile ? body : JSON.stringify(body),
  }).catch(unanswered);
  if (response.ok) return response.json().catch(unanswered);
  const answer = await response.json().catch(() => ({}));
  throw new Refusal(
    answer.error ?? "something went wrong; the terminal says more",
    response.status,
    answer.question,
  );
}

/**
 * @param {string} route
 * @param {Record<string, string | number>} query
 */
export function withQuery(route, query) {
  const pairs = Object.entries(query).map(([key, value]) => [key, String(value)]);
  return `${route}?${new URLSearchParams(pairs)}`;
}

/**
 * An error's message as a sentence.
 * @param {unknown} error
 */
export function explain(error) {
  const message = error instanceof Error ? error.message : String(error);
  return `${message[0].toUpperCase()}${message.slice(1)}.`;
}
