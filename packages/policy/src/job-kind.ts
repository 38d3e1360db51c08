import * as z from "zod";
import type { GroupResource } from "./governed.ts";

export interface JobKind extends GroupResource {
  readonly version: string;
}

/** Parses one item of the setting `jobKinds`. */
export const jobKindSchema = z
  .string()
  .regex(/^[a-z0-9-]+\.v\w+(\.[a-z0-9.-]*)?$/, "must be like jobs.v1.batch or pods.v1")
  .transform((text): JobKind => {
    const [resource = "", version = "", ...group] = text.split(".");
    return { resource, version, group: group.join(".") };
  });
