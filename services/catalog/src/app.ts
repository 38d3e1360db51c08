import type { IncomingMessage } from "node:http";
import { type ClassResource, quote } from "@classgate/policy";
import type { Logger } from "@classgate/service-host";
import type { HttpBindings } from "@hono/node-server";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { Hono } from "hono";
import type { User } from "./auth/user.ts";
import type { Catalog } from "./catalog.ts";
import { buildDiscoveryDocuments } from "./discovery.ts";
import { encodeList, encodeRow, type ResponseFormat } from "./encode.ts";
import type { ServedKinds } from "./kinds.ts";
import { parseFilter } from "./selectors.ts";
import { StatusError } from "./status.ts";
import type { WatchServer } from "./watch.ts";

export interface AppOptions {
  readonly catalog: Catalog;
  readonly kinds: ServedKinds;
  readonly watches: WatchServer;
  readonly log: Logger;
  isReady(): boolean;
  authenticate(request: IncomingMessage): Promise<User>;
  refreshPolicy(user: User, resource: ClassResource): Promise<void>;
  countResponse(code: number): void;
}

type Env = { Bindings: HttpBindings; Variables: { user: User } };

const UNKNOWN_PATH_MESSAGE = "the catalog serves only classes";

export function createApp(options: AppOptions): Hono<Env> {
  const { catalog, kinds, watches, log } = options;
  const app = new Hono<Env>({ strict: false });

  app.use(async (c, next) => {
    await next();
    options.countResponse(c.res.status);
  });

  app.use(async (c, next) => {
    const { incoming } = c.env;
    const user = await options.authenticate(incoming);
    if (c.req.method !== "GET" && c.req.method !== "HEAD") throw new StatusError(405, "the catalog is read-only");
    // Ignoring these headers would return the caller's classes as if they were another user's.
    if (Object.keys(incoming.headers).some((header) => header.startsWith("impersonate-"))) {
      throw new StatusError(
        403,
        "the catalog does not impersonate: use `classgate classes` for another user's classes",
      );
    }
    c.set("user", user);
    await next();
  });

  app.on("GET", ["/api", "/apis", "/apis/:group", "/apis/:group/:version"], async (c) => {
    const document = buildDiscoveryDocuments(await kinds.list()).get(c.req.path);
    return document ? c.json(document) : c.notFound();
  });

  app.get("/apis/:group/:version/:resource/:name?", async (c) => {
    const { group, version, resource, name } = c.req.param();
    if (!options.isReady()) throw new StatusError(503, "this replica has not loaded the policy yet");
    const kind = await kinds.find({ group, resource });
    if (!kind?.versions.includes(version)) throw new StatusError(404, UNKNOWN_PATH_MESSAGE);
    const parameters = c.req.query();
    const format: ResponseFormat = {
      kind,
      apiVersion: `${group}/${version}`,
      table: /\bas=Table\b/.test(c.req.header("accept") ?? ""),
      includeObject: parameters.includeObject,
    };
    const filter = parseFilter(parameters.labelSelector, parameters.fieldSelector);
    const { user } = c.var;
    const query = { user, resource: kind.classResource, filter };
    await options.refreshPolicy(user, query.resource);

    if (name !== undefined) {
      const row = catalog.getView({ ...query, filter: (entry) => entry.name === name }).get(name);
      if (row) return c.json(encodeRow(format, row));
      // The response must not reveal whether the class exists.
      throw new StatusError(404, `${resource}.${group} ${quote(name)} not found`, { name, group, kind: resource });
    }
    if (!/^(true|1)$/i.test(parameters.watch ?? "") || c.req.method === "HEAD") {
      return c.json(encodeList(format, catalog.getView(query)));
    }
    await watches.serve({ query, format, parameters }, c.env.outgoing);
    return RESPONSE_ALREADY_SENT;
  });

  return app
    .notFound(() => new StatusError(404, UNKNOWN_PATH_MESSAGE).toResponse())
    .onError((err) => {
      if (err instanceof StatusError) return err.toResponse();
      log.error({ err }, "a request failed");
      return new StatusError(500, "internal error: see the catalog's log").toResponse();
    });
}
