// What the screen says of a command. The bet of a chip, such as "bet 25", goes by its amount.

export function isOffered(screen, command) {
  return command.startsWith("bet ") ? screen.has_betting : screen.offered.includes(command);
}

export function isEnabled(screen, command) {
  if (command.startsWith("side ") || command === "shoe") return !screen.in_round;
  if (isTypedBet(screen, command)) return screen.has_betting && !screen.in_round;
  return screen.enabled.includes(command) || screen.bets.some((amount) => command === `bet ${amount}`);
}

// The table itself judges an amount that is on no chip, and says what is wrong with it.
function isTypedBet(screen, command) {
  return command.startsWith("bet ") && !screen.chips.some((amount) => command === `bet ${amount}`);
}
