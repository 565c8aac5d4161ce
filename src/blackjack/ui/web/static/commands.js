// What the screen says of a command. The bet of a chip, such as "bet 25", goes by its amount.

export const BET_IN_A_ROUND = "Your bet was not changed: you can change it once this round is over.";

export function isAboutTheBet(command) {
  return /^(bet|side|raise|lower)\b/.test(command);
}

export function isOffered(screen, command) {
  return command.startsWith("bet ") ? screen.has_betting : screen.offered.includes(command);
}

export function isEnabled(screen, command) {
  if (command.startsWith("side ") || command === "shoe") return !screen.in_round;
  return screen.enabled.includes(command) || screen.bets.some((amount) => command === `bet ${amount}`);
}
