"use client";

import { useRouter } from "next/navigation";
import { useState, type ReactNode } from "react";
import { saveProviderAction } from "@/app/(signed-in)/settings/sign-in/actions";
import type { Provider } from "@/lib/people/sign-on/provider";
import { useToast } from "../shell/toasts";
import { Input } from "../ui/field";
import { Form, Submit, type Typed } from "../ui/form";
import { Problem } from "../ui/notice";
import { Part } from "../ui/part";
import { Snippet } from "../ui/snippet";
import { useAction } from "../ui/use-action";
import { MappingList } from "./mapping-list";

const blank: Provider = {
  issuer: "",
  clientId: "",
  label: "Use single sign-on",
  scopes: "openid email profile",
  groupsClaim: "groups",
  mappings: [],
};

export function ProviderForm({
  provider,
  redirectUrl,
}: {
  provider?: Provider;
  redirectUrl: string;
}): ReactNode {
  const router = useRouter();
  const toast = useToast();
  const { run, busy, problem } = useAction();
  const stored = provider ?? blank;
  const [mappings, setMappings] = useState(stored.mappings);
  const [clientSecret, setClientSecret] = useState("");
  const field = (name: Exclude<keyof Provider, "mappings">): object => ({
    ...{ name, defaultValue: stored[name] },
    ...{ required: true, autoComplete: "off", spellCheck: false },
  });
  function save({ text }: Typed): void {
    const input = {
      ...{ issuer: text("issuer"), clientId: text("clientId"), clientSecret, label: text("label") },
      ...{ scopes: text("scopes"), groupsClaim: text("groupsClaim"), mappings },
    };
    run(
      () => saveProviderAction(input),
      () => {
        setClientSecret("");
        toast("Single sign-on is saved.");
        router.refresh();
      },
    );
  }
  return (
    <Form className="grid grid-cols-1 gap-6" onSend={save}>
      <Part
        title="Provider"
        lead="Register Countersign there as a web application, with this redirect address."
      >
        <Snippet label="Redirect address">{redirectUrl}</Snippet>
        <Input
          label="Issuer"
          type="url"
          placeholder="https://login.example.com"
          hint={provider && "Another issuer or client ID ends the sessions that this one began."}
          {...field("issuer")}
        />
        <div className="grid gap-3 sm:grid-cols-2">
          <Input label="Client ID" {...field("clientId")} />
          <Input
            label="Client secret"
            type="password"
            autoComplete="new-password"
            hint={provider ? "Leave it empty to keep the stored one." : "It is never shown again."}
            required={!provider}
            value={clientSecret}
            onChange={({ target }) => setClientSecret(target.value)}
          />
          <Input label="Button label" hint="Shown on the sign-in page." {...field("label")} />
          <Input label="Scopes" hint="Some providers also need groups." {...field("scopes")} />
        </div>
      </Part>
      <Part
        title="Groups"
        lead="A role or team named here follows the groups at each sign-in, and is taken from anyone who is in none that gives it. Without a group that gives a role, people need an invitation."
      >
        <Input label="Groups claim" className="sm:max-w-xs" {...field("groupsClaim")} />
        <MappingList mappings={mappings} onMappings={setMappings} />
      </Part>
      <Problem>{problem}</Problem>
      <Submit busy={busy} className="justify-self-start">
        Check and save
      </Submit>
    </Form>
  );
}
