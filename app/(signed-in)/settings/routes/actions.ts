"use server";

import { z } from "zod";
import { action } from "@/app/_server/action";
import { adviseOnRoute, saveRouteDraft, setRouteEnabled } from "@/lib/policy/route-draft";
import { workInput } from "@/lib/policy/rule-draft";
import { reassign, reassignInput } from "@/lib/proposals/reassign";

export const adviseOnRouteAction = action({ role: "admin", input: workInput }, adviseOnRoute);

export const saveRouteAction = action({ role: "admin", input: workInput }, saveRouteDraft);

export const setRouteEnabledAction = action(
  { role: "admin", input: z.object({ name: z.string(), enabled: z.boolean() }) },
  setRouteEnabled,
);

export const reassignAction = action({ role: "admin", input: reassignInput }, reassign);
