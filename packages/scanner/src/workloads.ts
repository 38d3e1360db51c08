/** The object that a user would edit: the root of an object's controller references, or the object itself. */
export interface Workload {
  readonly apiVersion: string;
  readonly kind: string;
  readonly name: string;
  readonly uid: string;
}

/** Longer than any real chain. Owner references can form a cycle. */
const MAX_OWNER_DEPTH = 8;

/** Maps each controller's UID to its own controller, such as a ReplicaSet's to its Deployment. */
export class ControllerIndex {
  readonly #controllers = new Map<string, Workload>();

  setController(uid: string, controller: Workload): void {
    this.#controllers.set(uid, controller);
  }

  findRoot(start: Workload): Workload {
    let workload = start;
    for (let depth = 0; depth < MAX_OWNER_DEPTH; depth++) workload = this.#controllers.get(workload.uid) ?? workload;
    return workload;
  }
}
