"use server";

import { z } from "zod";
import { action } from "@/app/_server/action";
import {
  adviceInput,
  adviseOnConnector,
  draftInput,
  saveConnectorDraft,
} from "@/lib/connectors/editing";
import { removeConnector } from "@/lib/connectors/save";
import { trialInput, tryConnector } from "@/lib/connectors/try-out";

export const adviseOnConnectorAction = action(
  { role: "admin", input: adviceInput },
  adviseOnConnector,
);

export const saveConnectorAction = action({ role: "admin", input: draftInput }, saveConnectorDraft);

export const tryConnectorAction = action({ role: "admin", input: trialInput }, tryConnector);

export const removeConnectorAction = action(
  { role: "admin", input: z.object({ id: z.uuid() }) },
  removeConnector,
);
