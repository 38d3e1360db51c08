import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Reaper } from "./reaper.ts";
import { waitUntil } from "./wait-until.ts";

export interface ProcessSpec {
  name: string;
  command: readonly string[];
  env: Record<string, string>;
  /** Resolves to whether it is ready to serve. */
  probe: () => Promise<boolean>;
}

/** A server that can be stopped, frozen and started again on the same ports and files. It never restarts by itself. */
export class ManagedProcess {
  readonly name: string;
  /** Read at each start, like `env`. */
  command: readonly string[];
  env: Record<string, string>;
  readonly logFile: string;
  readonly outputFile: string;
  readonly #probe: ProcessSpec["probe"];
  readonly #reaper: Reaper;
  #child: ChildProcess | undefined;
  #ended = new AbortController();
  #exit: Promise<number | null> = Promise.resolve(null);

  constructor(spec: ProcessSpec, reaper: Reaper, logDirectory: string) {
    this.name = spec.name;
    this.command = spec.command;
    this.env = spec.env;
    this.#probe = spec.probe;
    this.#reaper = reaper;
    this.logFile = join(logDirectory, `${spec.name}.log`);
    this.outputFile = join(logDirectory, `${spec.name}.out`);
  }

  get pid(): number | undefined {
    return this.#child?.pid;
  }

  get running(): boolean {
    return this.#child !== undefined;
  }

  /** Spawns the process unless it is running, without waiting for readiness. */
  launch(): void {
    if (this.#child) return;
    // Files instead of pipes: a server never waits for this process to read.
    const files = [openSync(this.outputFile, "a"), openSync(this.logFile, "a")];
    const [file = "", ...args] = this.command;
    try {
      this.#child = this.#reaper.spawn(file, args, { env: this.env, stdio: ["ignore", ...files] });
    } finally {
      for (const descriptor of files) closeSync(descriptor);
    }
    const ended = new AbortController();
    this.#ended = ended;
    this.#exit = once(this.#child, "exit")
      .catch((error: Error) => [null, error.message])
      .then(([code, reason]) => {
        this.#child = undefined;
        ended.abort(new Error(`${this.name} ended (${reason ?? `exit code ${code}`}).`));
        return code;
      });
  }

  isReady(): Promise<boolean> {
    return this.running ? this.#probe().catch(() => false) : Promise.resolve(false);
  }

  /** Waits up to `timeout` ms for readiness. Throws with the tail of the log if the process exits first. */
  async waitUntilReady(timeout = 120_000): Promise<void> {
    try {
      await waitUntil(() => this.isReady(), { what: this.name, timeout, signal: this.#ended.signal });
    } catch (cause) {
      const tail = this.readLogs().trimEnd().split("\n").slice(-15).join("\n");
      throw new Error(`${(cause as Error).message} Its log ends:\n${tail}`, { cause });
    }
  }

  async start(): Promise<void> {
    this.launch();
    await this.waitUntilReady();
  }

  /** Sends SIGTERM, then SIGKILL after `gracePeriodMs`, and returns the exit code (null after a signal). */
  async stop(gracePeriodMs = 30_000): Promise<number | null> {
    this.signal("SIGTERM");
    this.resume();
    const timer = setTimeout(() => this.signal("SIGKILL"), gracePeriodMs);
    return await this.#exit.finally(() => clearTimeout(timer));
  }

  async kill(): Promise<void> {
    this.signal("SIGKILL");
    await this.#exit;
  }

  /** Waits until the process exits, and returns a sentence with its exit code or signal. */
  async waitForExit(): Promise<string> {
    const { signal } = this.#ended;
    await this.#exit;
    return signal.reason?.message ?? `${this.name} never started.`;
  }

  async restart(): Promise<void> {
    await this.stop();
    await this.start();
  }

  freeze(): void {
    this.signal("SIGSTOP");
  }

  resume(): void {
    this.signal("SIGCONT");
  }

  signal(signal: NodeJS.Signals): void {
    this.#child?.kill(signal);
  }

  /** Returns the standard error of all runs. */
  readLogs(): string {
    return readFileSync(this.logFile, "utf8");
  }

  /** Returns the standard output of all runs. */
  readOutput(): string {
    return readFileSync(this.outputFile, "utf8");
  }
}
