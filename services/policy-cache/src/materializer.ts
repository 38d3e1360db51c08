import { type Change, getEntryKey, type JournalListener, type JournalWriter } from "@classgate/bus";
import { describeFieldError, type Entry, type FieldError, isResource, toEntry } from "@classgate/policy";
import type { Logger } from "@classgate/service-host";
import type { HistoryRecorder } from "./history.ts";

export interface MaterializerOptions {
  readonly writer: JournalWriter;
  readonly tenantLabel: string;
  readonly log: Logger;
  readonly history: HistoryRecorder | undefined;
}

/** Turns the watcher's objects into the entries that decisions are made from, and writes those that changed. */
export class Materializer implements JournalListener {
  readonly #options: MaterializerOptions;

  constructor(options: MaterializerOptions) {
    this.#options = options;
  }

  /** Each object is converted as it arrives, so a large state never delays the cache's heartbeat. */
  convert({ resource, value }: Change): Entry | undefined {
    return isResource(resource) ? toEntry(resource, value, this.#options.tenantLabel) : undefined;
  }

  onState(entries: Iterable<Change>): void {
    const present = new Set<string>();
    for (const change of entries) {
      present.add(getEntryKey(change));
      this.onChange(change, 0);
    }
    for (const entry of this.#options.writer.entries()) {
      if (!present.has(getEntryKey(entry))) this.onChange({ ...entry, value: null }, 0);
    }
    this.#options.writer.complete();
    this.#options.history?.start();
  }

  onChange({ resource, name, value }: Change, lagMs: number): void {
    const { writer, log, history } = this.#options;
    const entry = value ?? undefined;
    const previous = writer.get(resource, name);
    if (!writer.set(resource, name, entry, lagMs)) return;
    history?.recordChange(resource, name, previous, entry, Math.round(Date.now() - lagMs));
    const problems = (entry as { problems?: FieldError[] } | undefined)?.problems?.map(describeFieldError);
    if (problems?.length) log.warn({ resource, name, problems }, "a stored object is invalid");
  }
}
