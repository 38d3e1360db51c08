import picocolors from "picocolors";

export type Colours = ReturnType<typeof picocolors.createColors>;

/** Returns styles for `stream`. They are no-ops unless it is a TTY with colour enabled (NO_COLOR, TERM). */
export function getColours(stream: NodeJS.WriteStream = process.stdout): Colours {
  return picocolors.createColors(stream.isTTY === true && stream.hasColors());
}
