// The game is on the server that sent this page.

const PATIENCE_MS = 15_000;

export async function connect() {
  return (request) => post(request ? "api/move" : "api/table", request ?? {});
}

export function sendToCoach(request) {
  return post("api/coach", request);
}

async function post(route, request) {
  try {
    const response = await fetch(route, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(request),
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    return await response.json();
  } catch {
    throw new Error("The connection to the table was lost. Is the server still running?");
  }
}
