import * as z from "zod";

/** Returns the schema of a group of values. It rejects unknown keys, and defaults to the defaults of `shape`. */
export function defineGroup<Shape extends z.ZodRawShape>(shape: Shape, description?: string): z.ZodType {
  const object = z.strictObject(shape).prefault({} as never);
  return description ? object.describe(description) : object;
}

export function defineBoolean(defaultValue: boolean, description: string): z.ZodType {
  return z.boolean().default(defaultValue).describe(description);
}

export function defineString(defaultValue: string, description: string, pattern?: RegExp): z.ZodType {
  return (pattern ? z.string().regex(pattern) : z.string()).default(defaultValue).describe(description);
}

export function defineEnum(values: readonly [string, ...string[]], description: string): z.ZodType {
  return z
    .enum(values)
    .default(values[0])
    .describe(`${description} One of: ${values.join(", ")}.`);
}

export function defineInteger(defaultValue: number, minimum: number, description: string): z.ZodType {
  return z.int().min(minimum).default(defaultValue).describe(description);
}

/** Returns the schema of a port that a process without capabilities can bind. */
export function definePort(defaultValue: number, description: string): z.ZodType {
  return z.int().min(1024).max(65535).default(defaultValue).describe(description);
}

export function defineList(item: z.ZodType, description: string, defaultValue: unknown[] = []): z.ZodType {
  return z.array(item).default(defaultValue).describe(description);
}

export function defineStringMap(description: string): z.ZodType {
  return z.record(z.string(), z.string()).default({}).describe(description);
}

/** Returns the schema of a Kubernetes object fragment that is passed through. The API server validates its fields. */
export function createObjectSchema(): z.ZodRecord {
  return z.record(z.string(), z.unknown());
}

/** Returns the schema of a list item. Services receive lists comma-separated, so an item cannot contain a comma. */
export function createListItemSchema(): z.ZodType {
  return z.string().regex(/^[^,]+$/);
}

export function createCidrSchema(): z.ZodType {
  return z.string().regex(/^[0-9a-fA-F:.]+\/\d{1,3}$/);
}

export const OPTIONAL_NAME = /^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$/;
export const LABEL_KEY = /^([a-z0-9]([-a-z0-9.]*[a-z0-9])?\/)?[A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?$/;
