// Requests to the server, which knows all the rules.

export class Failure extends Error {
  constructor(answer) {
    super(answer.error);
    Object.assign(this, answer); // `kind`, and for a stale request the present `table`
  }
}

async function request(path, options) {
  let response, answer;
  try {
    response = await fetch(`/api/${path}`, options);
    answer = await response.json();
  } catch {
    throw new Failure({ kind: "offline", error: "" });
  }
  if (!response.ok) throw new Failure(answer);
  return answer;
}

export const get = (path, query = {}) => request(`${path}?${new URLSearchParams(query)}`);

export const post = (path, body) =>
  request(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });

// A lane runs slow requests one at a time. A browser has only six connections to a server, so quick ones would else wait.
export function lane() {
  let last = Promise.resolve();
  return (task) => (last = last.then(task, task));
}

export const upload = (file) =>
  request(`records?${new URLSearchParams({ name: file.name })}`, {
    method: "POST",
    headers: { "Content-Type": "application/octet-stream" },
    body: file,
  });
