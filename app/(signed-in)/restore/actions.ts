"use server";

import { z } from "zod";
import { action } from "@/app/_server/action";
import { acknowledgeRestore } from "@/lib/operations/restore";

export const acknowledgeRestoreAction = action(
  { role: "admin", input: z.object({ keepPaused: z.boolean() }) },
  acknowledgeRestore,
);
