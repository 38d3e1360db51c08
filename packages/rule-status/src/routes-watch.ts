import { type KubeClient, type KubeObject, type k8s, Reflector } from "@classgate/kube";
import {
  CLASSGATE_SELECTOR,
  decodeReport,
  describesConfigurations,
  getConfigurationApi,
  REPORT_NAME,
  type Report,
  STAGES,
} from "@classgate/routes";
import type { Logger } from "@classgate/service-host";

/** What the webhook configurations that exist now are known to include. */
export type AppliedRoutes = Pick<Report, "applied" | "errors">;

export interface RoutesWatchOptions {
  readonly client: KubeClient;
  readonly log: Logger;
  readonly namespace: string;
  onChange(current: AppliedRoutes | undefined, previous: AppliedRoutes | undefined): void;
}

/** The controller reports within two seconds of its last write. A report that still differs after this is invalid. */
const MISMATCH_TIMEOUT_MS = 5000;
const NOTHING_APPLIED: AppliedRoutes = { applied: new Set(), errors: {} };

/** Watches the routes controller's report, and the webhook configurations that it describes. */
export class RoutesWatch {
  /** Undefined until the controller first reports. */
  current: AppliedRoutes | undefined;
  readonly #onChange: RoutesWatchOptions["onChange"];
  readonly #reports: Reflector<KubeObject<k8s.V1ConfigMap>, Record<string, string>>;
  readonly #configurations: Reflector<KubeObject, { uid: string; generation: number }>[];
  #report: Report | undefined;
  #mismatchTimer: NodeJS.Timeout | undefined;

  constructor({ client, log, namespace, onChange }: RoutesWatchOptions) {
    this.#onChange = onChange;
    this.#reports = new Reflector({
      client,
      log,
      collection: {
        group: "",
        versions: ["v1"],
        resource: "configmaps",
        namespace,
        fieldSelector: `metadata.name=${REPORT_NAME}`,
      },
      project: ({ data = {} }) => data,
      onChange: (_key, data = {}) => {
        this.#report = decodeReport({ data });
        this.#setCurrent(this.#report);
        this.#validateReport();
      },
    });
    this.#configurations = STAGES.map(
      (stage) =>
        new Reflector({
          client,
          log,
          collection: { ...getConfigurationApi(stage), labelSelector: CLASSGATE_SELECTOR, metadataOnly: true },
          project: ({ metadata: { uid = "", generation = 0 } }) => ({ uid, generation }),
          onChange: () => this.#validateReport(),
        }),
    );
  }

  /** Resolves after the first lists. A report that is outdated by then is ignored. */
  async waitForSync(): Promise<void> {
    await Promise.all([this.#reports, ...this.#configurations].map(({ synced }) => synced));
    if (!this.#isReportCurrent()) this.#setCurrent(NOTHING_APPLIED);
  }

  async run(signal: AbortSignal): Promise<void> {
    await Promise.all([this.#reports, ...this.#configurations].map((reflector) => reflector.run(signal)));
    this.#stopTimer();
  }

  #isReportCurrent(): boolean {
    const existing = this.#configurations.flatMap(({ items }) => [...items.values()]);
    return this.#report === undefined || describesConfigurations(this.#report, existing);
  }

  #validateReport(): void {
    this.#stopTimer();
    if (this.#isReportCurrent()) this.#setCurrent(this.#report);
    else this.#mismatchTimer = setTimeout(() => this.#setCurrent(NOTHING_APPLIED), MISMATCH_TIMEOUT_MS);
  }

  #stopTimer(): void {
    clearTimeout(this.#mismatchTimer);
    this.#mismatchTimer = undefined;
  }

  #setCurrent(routes: AppliedRoutes | undefined): void {
    const previous = this.current;
    this.current = routes;
    if (routes !== previous) this.#onChange(routes, previous);
  }
}
