import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";
import { once } from "node:events";

// Each line of input replaces the list of process groups. The input ends when this process does, however it dies.
const script = `
while read -r line; do groups=$line; done
for group in $groups; do kill -9 -$group; done
if [ -n "$1" ]; then command -p rm -rf "$1" || { command -p sleep 1; command -p rm -rf "$1"; }; fi
`;

/** Starts children that cannot outlive this process, even when it gets SIGKILL. */
export class Reaper {
  readonly #children = new Set<ChildProcess>();
  readonly #shell: ChildProcess;
  readonly #shellExit: Promise<unknown>;
  #closed = false;

  /** `cleanupPath`, a file or a directory, is deleted once the children are killed. */
  constructor(cleanupPath = "") {
    this.#shell = spawn("/bin/sh", ["-c", script, "classgate-reaper", cleanupPath], {
      detached: true,
      stdio: ["pipe", "ignore", "ignore"],
    });
    this.#shell.stdin?.on("error", () => {});
    this.#shellExit = once(this.#shell, "exit");
  }

  /** The child leads a process group of its own, so a terminal's Ctrl-C reaches only this process. */
  spawn(command: string, args: readonly string[], options: SpawnOptions): ChildProcess {
    if (this.#closed) throw new Error(`Cannot start ${command}: the sandbox has stopped.`);
    const child = spawn(command, args, { ...options, detached: true });
    if (child.pid === undefined) return child;
    this.#children.add(child);
    this.#sendProcessGroups();
    child.once("exit", () => {
      this.#children.delete(child);
      this.#sendProcessGroups();
    });
    return child;
  }

  /** Kills the children that still run, and waits until they have exited. */
  async close(): Promise<void> {
    this.#closed = true;
    const exits = [...this.#children].map((child) => once(child, "exit"));
    this.#shell.stdin?.end();
    await Promise.all([this.#shellExit, ...exits]);
  }

  #sendProcessGroups(): void {
    if (!this.#closed) this.#shell.stdin?.write(`${[...this.#children].map((child) => child.pid).join(" ")}\n`);
  }
}
