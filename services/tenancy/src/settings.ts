import { setting } from "@classgate/config";
import * as z from "zod";
import { DEFAULT_ROLES } from "./rbac/role-assignments.ts";

export const settings = {
  namespace: z.string(),
  besideCapsule: setting.flag().default(false),
  selfService: setting.flag().default(false),
  ownerRoles: setting.list(z.string()).default([...DEFAULT_ROLES]),
};
