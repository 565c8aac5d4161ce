// The game is in this page: the library's Python, run by Pyodide and kept in local storage.

import { download } from "./download.js";
import { startPython } from "./python.js";
import { claimMove, forgetter, keeper } from "./storage.js";

let game;
let coach;

export async function connect(showProgress) {
  game = await startPython(showProgress);
  const { resume, keep } = game.can_be_saved ? keeper(game) : forgetter();

  return async (request) => {
    const claim = request && game.can_be_saved ? await claimMove(request.move) : undefined;
    let isMade = false;
    try {
      // Storage is read before every request, because another tab may have played since.
      if ((resume() && request) || claim?.isTaken) return { error: "That move was not made: the game had moved on in another tab" };
      const answer = JSON.parse(game.answer(JSON.stringify(request)));
      if (answer.error) return answer;
      const { warning, isKept } = keep();
      isMade = isKept && answer.move !== request?.move;
      return { ...answer, notice: `${answer.notice} ${warning}`.trim(), is_unsaved: !isKept };
    } finally {
      await claim?.release(isMade);
    }
  };
}

// A game's values are fetched when the coach is first asked about it. The game may change meanwhile.
export async function sendToCoach(request) {
  coach ??= game.open_coach();
  for (let name = coach.file_wanted(); name; name = coach.file_wanted()) {
    const { bytes } = await download(new URL(name, location), () => {});
    const refusal = coach.take(name, bytes);
    if (refusal) return { error: refusal };
  }
  return JSON.parse(coach.answer(JSON.stringify(request)));
}
