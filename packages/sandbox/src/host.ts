import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { lockDirectory, unlockDirectory } from "./directory-lock.ts";
import { ManagedProcess, type ProcessSpec } from "./managed-process.ts";
import { PortAllocator } from "./ports.ts";
import { Reaper } from "./reaper.ts";

/** The resources of one sandbox on the host: a directory, ports, processes and listeners. */
export class Host {
  readonly dir: string;
  readonly ports = new PortAllocator();
  readonly processes: ManagedProcess[] = [];
  readonly #reaper: Reaper;
  readonly #cleanups: (() => void)[] = [];

  /** `directory` defaults to a temporary one. However this process exits, that is deleted, and so is sandbox.json. */
  constructor(directory?: string) {
    this.dir = lockDirectory(directory);
    mkdirSync(join(this.dir, "logs"), { recursive: true });
    this.#reaper = new Reaper(directory === undefined ? this.dir : join(this.dir, "sandbox.json"));
  }

  /** Writes sandbox.json, which tells other programs that the sandbox is ready, and returns its path. */
  announce(description: object): string {
    return this.write("sandbox.json", `${JSON.stringify(description, null, 2)}\n`);
  }

  /** Atomically replaces the file at `path`, readable only by this user, and returns its absolute path. */
  write(path: string, content: string | Buffer): string {
    const file = join(this.dir, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(`${file}.new`, content, { mode: 0o600 });
    renameSync(`${file}.new`, file);
    return file;
  }

  addProcess(spec: ProcessSpec): ManagedProcess;
  addProcess<P extends ManagedProcess, S>(
    spec: S,
    processClass: new (spec: S, reaper: Reaper, logDirectory: string) => P,
  ): P;
  addProcess(spec: ProcessSpec, processClass = ManagedProcess): ManagedProcess {
    const created = new processClass(spec, this.#reaper, join(this.dir, "logs"));
    this.processes.push(created);
    return created;
  }

  onClose(cleanup: () => void): void {
    this.#cleanups.push(cleanup);
  }

  /** Kills the processes without a graceful shutdown: the next sandbox starts from empty stores. */
  async close(): Promise<void> {
    for (const cleanup of this.#cleanups.splice(0)) cleanup();
    await this.#reaper.close();
    this.ports.close();
    unlockDirectory(this.dir);
  }
}
