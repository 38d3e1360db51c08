import { isDeepStrictEqual } from "node:util";
import { waitForAbort } from "@classgate/async";
import type { KubeObject, Reflector } from "@classgate/kube";
import {
  getCustomClassResource,
  type JsonObject,
  type Resource,
  toCustomResource,
  toEntry,
  type WatchedResource,
} from "@classgate/policy";

export interface CustomClassWatchOptions<T> {
  /** Registers and returns a reflector for `row`. */
  add(row: WatchedResource): Reflector<KubeObject, T>;
  /** Unregisters the reflector of `resource`, and deletes its objects. */
  remove(resource: Resource): void;
}

interface Watch<T> {
  readonly row: WatchedResource;
  readonly reflector: Reflector<KubeObject, T>;
  readonly stop: AbortController;
}

/** Keeps one reflector for the class resource of each ClassDefinition. */
export class CustomClassWatches<T> {
  readonly #options: CustomClassWatchOptions<T>;
  readonly #watches = new Map<Resource, Watch<T>>();
  readonly #running = new Set<Promise<void>>();
  /** Set while `run` is in progress. */
  #signal: AbortSignal | undefined;

  constructor(options: CustomClassWatchOptions<T>) {
    this.#options = options;
  }

  /** Applies a change of the definition `name`, whose relevant `part` is undefined if it was deleted. */
  update(name: string, part: JsonObject | undefined): void {
    const resource = toCustomResource(name);
    const row = part && getCustomClassResource(toEntry("classdefinitions", part, ""));
    const previous = this.#watches.get(resource);
    if (isDeepStrictEqual([row?.group, row?.apiResource], [previous?.row.group, previous?.row.apiResource])) return;
    if (previous) {
      previous.stop.abort();
      this.#watches.delete(resource);
      this.#options.remove(resource);
    }
    if (!row) return;
    const watch = { row, reflector: this.#options.add(row), stop: new AbortController() };
    this.#watches.set(resource, watch);
    if (this.#signal) this.#start(watch, this.#signal);
  }

  /** Runs each present and future reflector until `signal` is aborted. */
  async run(signal: AbortSignal): Promise<void> {
    this.#signal = signal;
    for (const watch of this.#watches.values()) this.#start(watch, signal);
    await waitForAbort(signal);
    await Promise.all(this.#running);
  }

  #start({ reflector, stop }: Watch<T>, signal: AbortSignal): void {
    const running = reflector.run(AbortSignal.any([signal, stop.signal])).finally(() => this.#running.delete(running));
    this.#running.add(running);
  }
}
