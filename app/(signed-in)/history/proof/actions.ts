"use server";

import { z } from "zod";
import { action } from "@/app/_server/action";
import { proofRoles, verifyNow } from "@/lib/history/proof-status";

export const verifyLogAction = action({ role: proofRoles, input: z.object({}) }, verifyNow);
