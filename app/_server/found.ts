import { notFound } from "next/navigation";
import { isFault } from "@/lib/platform/fault";

/** Shows the nearest not-found page in place of what does not exist, or is not the viewer's. */
export function found<Value>(loading: Promise<Value>): Promise<Value> {
  return loading.catch((error: unknown) => {
    if (isFault(error) && error.code === "not_found") notFound();
    throw error;
  });
}
