// Talking to the server.

const UNREACHABLE =
  "The server does not answer. If it was stopped, start it again: paper-explorer serve";

export async function post(route, body, signal) {
  const headers = { "Content-Type": "application/json" };
  const request = { method: "POST", headers, body: JSON.stringify(body), signal };
  const response = await fetch(`/page/${route}`, request).catch(() => {
    throw new Error(UNREACHABLE);
  });
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

export async function ask(route, body, signal) {
  return (await post(route, body, signal)).json();
}
