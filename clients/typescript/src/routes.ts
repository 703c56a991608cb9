// A method for each route. Generated from the OpenAPI file by `make openapi`. Do not edit.

import { apiPath } from "./ids.js";
import type { Listing } from "./listing.js";
import type * as models from "./models.js";
import { type CallOptions, type OnceOptions, Transport } from "./transport.js";

export class Routes extends Transport {
  protected override readonly userAgent = "hookferry-client-js/0.2.0";

  /** Check that the API answers. */
  async health(options: CallOptions = {}): Promise<models.HealthAnswer> {
    return this.call("GET", "/health", { signal: options.signal });
  }

  /** Answer with a status, and store nothing. The receiver for `hookferry selftest`. It ignores
   * the body, and is throttled. */
  async sink(status: string, options: CallOptions = {}): Promise<void> {
    return this.call("POST", apiPath("sink", status), { signal: options.signal });
  }

  /** List a workspace's events, newest first. */
  listEvents(workspace: string, query: models.ListEventsQuery = {}, options: CallOptions = {}): Listing<models.EventSummary, models.EventSummaryPage> {
    return this.items(apiPath("workspaces", workspace, "events"), { query, signal: options.signal });
  }

  /** Send a delivery again. Takes the id of the delivery or of any of its attempts, and sends
   * to the webhook's current URL. */
  async redeliver(workspace: string, webhook: string, delivery: string, options: CallOptions = {}): Promise<models.DeliveryOut> {
    return this.call("POST", apiPath("workspaces", workspace, "webhooks", webhook, "deliveries", delivery, "redeliver"), { signal: options.signal });
  }

  /** Give every failed, skipped or retrying delivery an attempt now. It starts with one
   * request, and uses no delivery's last attempt before one has succeeded. A delivery that is
   * `failed` because no worker ever got it is left to a redrive or a replay. */
  async recover(workspace: string, webhook: string, body: models.RecoverIn = {}, options: CallOptions = {}): Promise<models.JobOut> {
    return this.call("POST", apiPath("workspaces", workspace, "webhooks", webhook, "recover"), { body, signal: options.signal });
  }

  /** Send stored events that the webhook has not received. Give either `since`, with `until` if
   * you like, or `event_ids`. A delivery that never got an attempt keeps its id, and any other
   * event goes as a new delivery. Where the operator lets customers replay, a workspace can
   * start one at a time and three in 24 hours. */
  async replay(workspace: string, webhook: string, body: models.ReplayIn = {}, options: CallOptions = {}): Promise<models.JobOut> {
    return this.call("POST", apiPath("workspaces", workspace, "webhooks", webhook, "replay"), { body, signal: options.signal });
  }

  /** List recovers and replays, newest first. A job is listed from the moment of its 202 until
   * 7 days after its end. */
  listJobs(workspace: string, query: models.ListJobsQuery = {}, options: CallOptions = {}): Listing<models.JobOut, models.JobPage> {
    return this.items(apiPath("workspaces", workspace, "jobs"), { query, signal: options.signal });
  }

  /** Read a job's progress. */
  async getJob(workspace: string, job: string, options: CallOptions = {}): Promise<models.JobOut> {
    return this.call("GET", apiPath("workspaces", workspace, "jobs", job), { signal: options.signal });
  }

  /** Cancel a job. Those that are `in_flight` still go out. Its counts are final once it has
   * `finished_at`. */
  async cancelJob(workspace: string, job: string, options: CallOptions = {}): Promise<models.JobOut> {
    return this.call("DELETE", apiPath("workspaces", workspace, "jobs", job), { repeatable: true, signal: options.signal });
  }

  /** Create a webhook. Its secret is shown only in this answer. Taking a deleted webhook's `id`
   * ends that one's restore window. */
  async createWebhook(workspace: string, body: models.WebhookIn, options: OnceOptions = {}): Promise<models.WebhookCreated> {
    return this.callOnce("POST", apiPath("workspaces", workspace, "webhooks"), { body, idempotencyKey: options.idempotencyKey, signal: options.signal });
  }

  /** List a workspace's webhooks, oldest first. */
  listWebhooks(workspace: string, query: models.ListWebhooksQuery = {}, options: CallOptions = {}): Listing<models.WebhookOut, models.WebhookPage> {
    return this.items(apiPath("workspaces", workspace, "webhooks"), { query, signal: options.signal });
  }

  /** Check a new webhook, and store nothing. It is refused as its creation would be. For a key
   * that may create workspaces, one that does not exist counts as a new one on the default
   * plan. */
  async checkWebhook(workspace: string, body: models.WebhookIn, options: CallOptions = {}): Promise<models.WebhookChecked> {
    return this.call("POST", apiPath("workspaces", workspace, "webhook-checks"), { body, repeatable: true, signal: options.signal });
  }

  /** Create a webhook with this id, or replace its settings. A creation answers 201, with the
   * secret. In a replacement, a setting that is left out gets its default. The secret stays
   * unless another is given, and `profile` and `created_at` cannot change. */
  async putWebhook(workspace: string, webhook: string, body: models.WebhookIn, options: OnceOptions = {}): Promise<models.PutWebhookAnswer> {
    return this.callOnce("PUT", apiPath("workspaces", workspace, "webhooks", webhook), { body, idempotencyKey: options.idempotencyKey, signal: options.signal });
  }

  /** Read a webhook. */
  async getWebhook(workspace: string, webhook: string, options: CallOptions = {}): Promise<models.WebhookOut> {
    return this.call("GET", apiPath("workspaces", workspace, "webhooks", webhook), { signal: options.signal });
  }

  /** Change, enable or disable a webhook. What is left out stays. `headers`, `auth` and `tls`
   * merge by name, and null removes a part. `events` and `enabled` cannot be null. A `url`
   * replaces a `destination`, and the reverse. */
  async changeWebhook(workspace: string, webhook: string, body: models.WebhookPatch = {}, options: OnceOptions = {}): Promise<models.WebhookChanged> {
    return this.callOnce("PATCH", apiPath("workspaces", workspace, "webhooks", webhook), { body, idempotencyKey: options.idempotencyKey, signal: options.signal });
  }

  /** Delete a webhook. It can be restored for 24 hours. */
  async deleteWebhook(workspace: string, webhook: string, options: CallOptions = {}): Promise<void> {
    return this.call("DELETE", apiPath("workspaces", workspace, "webhooks", webhook), { signal: options.signal });
  }

  /** List the webhooks that are failing, paused, disabled or behind, across workspaces. A
   * credential for one workspace gets only that workspace's. */
  listWebhooksByStatus(query: models.ListWebhooksByStatusQuery = {}, options: CallOptions = {}): Listing<models.WebhookWithWorkspace, models.WebhookWithWorkspacePage> {
    return this.items(apiPath("webhooks"), { query, signal: options.signal });
  }

  /** Pause a webhook. Its deliveries wait in its backlog and use no attempt. No request starts
   * later than 2 s after this answer, but for tests and single redeliveries. */
  async pauseWebhook(workspace: string, webhook: string, body: models.PauseIn = {}, options: CallOptions = {}): Promise<models.WebhookOut> {
    return this.call("POST", apiPath("workspaces", workspace, "webhooks", webhook, "pause"), { body, repeatable: true, signal: options.signal });
  }

  /** End a pause, and send what has waited. */
  async resumeWebhook(workspace: string, webhook: string, options: CallOptions = {}): Promise<models.WebhookOut> {
    return this.call("POST", apiPath("workspaces", workspace, "webhooks", webhook, "resume"), { repeatable: true, signal: options.signal });
  }

  /** Bring back a deleted webhook with its secret and log. With no free place in the plan, it
   * comes back disabled. */
  async restoreWebhook(workspace: string, webhook: string, options: CallOptions = {}): Promise<models.WebhookOut> {
    return this.call("POST", apiPath("workspaces", workspace, "webhooks", webhook, "restore"), { repeatable: true, signal: options.signal });
  }

  /** Replace the signing secret. */
  async rotateSecret(workspace: string, webhook: string, body: models.RotateIn = {}, options: OnceOptions = {}): Promise<models.SecretOut> {
    return this.callOnce("POST", apiPath("workspaces", workspace, "webhooks", webhook, "rotate-secret"), { body, idempotencyKey: options.idempotencyKey, signal: options.signal });
  }

  /** Replace a poll webhook's token. The old one stops working at once. */
  async rotatePollToken(workspace: string, webhook: string, options: OnceOptions = {}): Promise<models.PollTokenOut> {
    return this.callOnce("POST", apiPath("workspaces", workspace, "webhooks", webhook, "rotate-poll-token"), { idempotencyKey: options.idempotencyKey, signal: options.signal });
  }

  /** Fetch a poll webhook's oldest messages. Each comes again until it is acknowledged. A
   * paused webhook gives only tests and single redeliveries. */
  async listMessages(workspace: string, webhook: string, query: models.ListMessagesQuery = {}, options: CallOptions = {}): Promise<models.MessagesOut> {
    return this.call("GET", apiPath("workspaces", workspace, "webhooks", webhook, "messages"), { query, signal: options.signal });
  }

  /** Acknowledge messages, which logs each as a success. It is safe to repeat. */
  async acknowledgeMessages(workspace: string, webhook: string, body: models.AckIn, options: CallOptions = {}): Promise<models.AckOut> {
    return this.call("POST", apiPath("workspaces", workspace, "webhooks", webhook, "messages", "ack"), { body, repeatable: true, signal: options.signal });
  }

  /** Send one signed, logged test request and wait for its outcome. A poll webhook answers 202
   * with a delivery, which is its first message until it is acknowledged. */
  async testWebhook(workspace: string, webhook: string, body: models.TestIn = {}, options: CallOptions = {}): Promise<models.TestWebhookAnswer> {
    return this.call("POST", apiPath("workspaces", workspace, "webhooks", webhook, "test"), { body, signal: options.signal });
  }

  /** How to verify this webhook's requests, with receivers to copy. */
  async getVerificationKit(workspace: string, webhook: string, options: CallOptions = {}): Promise<models.Kit> {
    return this.call("GET", apiPath("workspaces", workspace, "webhooks", webhook, "verification-kit"), { signal: options.signal });
  }

  /** Check the signature of a request that a receiver got. */
  async verifySignature(workspace: string, webhook: string, body: models.VerifyIn, options: CallOptions = {}): Promise<models.VerifyOut> {
    return this.call("POST", apiPath("workspaces", workspace, "webhooks", webhook, "verify"), { body, repeatable: true, signal: options.signal });
  }

  /** List the event types that a webhook can subscribe to. */
  listEventTypes(query: models.ListEventTypesQuery = {}, options: CallOptions = {}): Listing<models.EventTypeOut, models.EventTypePage> {
    return this.items(apiPath("event-types"), { query, signal: options.signal });
  }

  /** List the profiles that a new webhook can have. */
  listProfiles(query: models.ListProfilesQuery = {}, options: CallOptions = {}): Listing<models.ProfileOut, models.ProfilePage> {
    return this.items(apiPath("profiles"), { query, signal: options.signal });
  }

  /** Describe the credential. */
  async getMe(options: CallOptions = {}): Promise<models.Me> {
    return this.call("GET", apiPath("me"), { signal: options.signal });
  }

  /** List a webhook's attempts, the last sent first. */
  listAttempts(workspace: string, webhook: string, query: models.ListAttemptsQuery = {}, options: CallOptions = {}): Listing<models.AttemptOut, models.WebhookAttemptPage> {
    return this.items(apiPath("workspaces", workspace, "webhooks", webhook, "attempts"), { query, signal: options.signal });
  }

  /** List the attempts of all webhooks, the last sent first. For following the log. To search
   * far back, a webhook's own list reads less. A deleted webhook's attempts are listed only by
   * `event_id`. */
  listWorkspaceAttempts(workspace: string, query: models.ListWorkspaceAttemptsQuery = {}, options: CallOptions = {}): Listing<models.AttemptOut, models.AttemptPage> {
    return this.items(apiPath("workspaces", workspace, "attempts"), { query, signal: options.signal });
  }

  /** List a webhook's deliveries, newest first. `retried=true` gives the redelivery chains, and
   * `state=dead` the dead letters. */
  listDeliveries(workspace: string, webhook: string, query: models.ListDeliveriesQuery = {}, options: CallOptions = {}): Listing<models.DeliveryOut, models.DeliveryPage> {
    return this.items(apiPath("workspaces", workspace, "webhooks", webhook, "deliveries"), { query, signal: options.signal });
  }

  /** Read a delivery with its requests and responses, by the id of any of its attempts. */
  async getDelivery(workspace: string, webhook: string, delivery: string, options: CallOptions = {}): Promise<models.DeliveryDetail> {
    return this.call("GET", apiPath("workspaces", workspace, "webhooks", webhook, "deliveries", delivery), { signal: options.signal });
  }

  /** Find a delivery by any id that a receiver saw, in whichever webhook. */
  async findDelivery(workspace: string, delivery: string, options: CallOptions = {}): Promise<models.DeliveryDetail> {
    return this.call("GET", apiPath("workspaces", workspace, "deliveries", delivery), { signal: options.signal });
  }

  /** Read an event with its data, its deliveries, and the webhooks that were left out. */
  async getEvent(workspace: string, event: string, options: CallOptions = {}): Promise<models.EventDetail> {
    return this.call("GET", apiPath("workspaces", workspace, "events", event), { signal: options.signal });
  }

  /** Erase an event. Its data goes and its retries stop at once. Its log rows go about two
   * minutes later. */
  async eraseEvent(workspace: string, event: string, options: CallOptions = {}): Promise<void> {
    return this.call("DELETE", apiPath("workspaces", workspace, "events", event), { repeatable: true, signal: options.signal });
  }

  /** Count attempts by the hour or the day, oldest first. A period is listed whole if it has
   * attempts and any of it lies between `since` and `until`. Counts are exact unless
   * `counts_lost`, and at most two minutes late. */
  listStats(workspace: string, query: models.ListStatsQuery = {}, options: CallOptions = {}): Listing<models.PeriodOut, models.StatsPage> {
    return this.items(apiPath("workspaces", workspace, "stats"), { query, signal: options.signal });
  }

  /** List each workspace's events and attempts in a month, newest workspace first. Counts are
   * exact unless `counts_lost`, and at most two minutes late. A deleted workspace's usage is
   * still listed. */
  listUsage(query: models.ListUsageQuery = {}, options: CallOptions = {}): Listing<models.UsageOut, models.UsagePage> {
    return this.items(apiPath("usage"), { query, signal: options.signal });
  }

  /** Create or change a workspace. What is left out stays. A change of cap disables or enables
   * webhooks, oldest first. */
  async putWorkspace(workspace: string, body: models.WorkspaceIn = {}, options: CallOptions = {}): Promise<models.WorkspaceOut> {
    return this.call("PUT", apiPath("workspaces", workspace), { body, signal: options.signal });
  }

  /** Read a workspace. */
  async getWorkspace(workspace: string, options: CallOptions = {}): Promise<models.WorkspaceOut> {
    return this.call("GET", apiPath("workspaces", workspace), { signal: options.signal });
  }

  /** Delete a workspace with all its webhooks, events, logs and credentials. */
  async deleteWorkspace(workspace: string, options: CallOptions = {}): Promise<void> {
    return this.call("DELETE", apiPath("workspaces", workspace), { signal: options.signal });
  }

  /** List the workspaces that the credential reaches, newest first. */
  listWorkspaces(query: models.ListWorkspacesQuery = {}, options: CallOptions = {}): Listing<models.WorkspaceOut, models.WorkspacePage> {
    return this.items(apiPath("workspaces"), { query, signal: options.signal });
  }

  /** Open the dashboard for a user whom your backend has signed in. */
  async createSession(workspace: string, body: models.SessionIn, options: CallOptions = {}): Promise<models.SessionOut> {
    return this.call("POST", apiPath("workspaces", workspace, "sessions"), { body, repeatable: true, signal: options.signal });
  }

  /** Revoke one user's sessions, or with no `user_id` everyone's. */
  async revokeSessions(workspace: string, query: models.RevokeSessionsQuery = {}, options: CallOptions = {}): Promise<void> {
    return this.call("DELETE", apiPath("workspaces", workspace, "sessions"), { query, repeatable: true, signal: options.signal });
  }

  /** Open the operator's console, so that the operator key stays out of the browser. */
  async createConsoleSession(body: models.ConsoleSessionIn, options: CallOptions = {}): Promise<models.SessionOut> {
    return this.call("POST", apiPath("console-sessions"), { body, signal: options.signal });
  }

  /** Revoke every console session, with its visits. */
  async revokeConsoleSessions(options: CallOptions = {}): Promise<void> {
    return this.call("DELETE", apiPath("console-sessions"), { signal: options.signal });
  }

  /** Open a workspace's dashboard from the console, as a viewer. A console session's first
   * visit is an entry in the workspace's audit log. The visit ends with the console session. */
  async visitWorkspace(workspace: string, options: CallOptions = {}): Promise<models.SessionOut> {
    return this.call("PUT", apiPath("workspaces", workspace, "visit"), { signal: options.signal });
  }

  /** Make an API key. Its token is shown only in this answer. */
  async createKey(body: models.KeyIn, options: CallOptions = {}): Promise<models.KeyCreated> {
    return this.call("POST", apiPath("keys"), { body, signal: options.signal });
  }

  /** List API keys, newest first. */
  listKeys(query: models.ListKeysQuery = {}, options: CallOptions = {}): Listing<models.KeyOut, models.KeyPage> {
    return this.items(apiPath("keys"), { query, signal: options.signal });
  }

  /** Revoke an API key. */
  async revokeKey(key: string, options: CallOptions = {}): Promise<void> {
    return this.call("DELETE", apiPath("keys", key), { signal: options.signal });
  }

  /** List who changed, sent again or erased what in a workspace, newest first. */
  listAuditEntries(workspace: string, query: models.ListAuditEntriesQuery = {}, options: CallOptions = {}): Listing<models.AuditEntryOut, models.AuditEntryPage> {
    return this.items(apiPath("workspaces", workspace, "audit"), { query, signal: options.signal });
  }

  /** List who made and removed keys and workspaces, and who used the console, newest first. */
  listOperatorAuditEntries(query: models.ListOperatorAuditEntriesQuery = {}, options: CallOptions = {}): Listing<models.AuditEntryOut, models.AuditEntryPage> {
    return this.items(apiPath("audit"), { query, signal: options.signal });
  }

  /** Report unwanted requests. The answer is the same whether or not the id exists. The id is
   * picked out of what was pasted around it, and a repeat of a report within a day is stored
   * once. */
  async reportAbuse(body: models.ReportIn, options: CallOptions = {}): Promise<models.ReportReceived> {
    return this.call("POST", apiPath("abuse-reports"), { body, signal: options.signal });
  }

  /** List abuse reports, newest first. */
  listAbuseReports(query: models.ListAbuseReportsQuery = {}, options: CallOptions = {}): Listing<models.ReportOut, models.ReportPage> {
    return this.items(apiPath("abuse-reports"), { query, signal: options.signal });
  }

  /** Block a webhook, and for its whole workspace the hosts that it was reported for. With no
   * report, that is the host of its URL. */
  async blockWebhook(workspace: string, webhook: string, body: models.BlockIn = {}, options: CallOptions = {}): Promise<models.BlockOut> {
    return this.call("PUT", apiPath("workspaces", workspace, "webhooks", webhook, "block"), { body, signal: options.signal });
  }

  /** Lift a block. The webhooks stay disabled until their workspace enables them. */
  async unblockWebhook(workspace: string, webhook: string, options: CallOptions = {}): Promise<void> {
    return this.call("DELETE", apiPath("workspaces", workspace, "webhooks", webhook, "block"), { signal: options.signal });
  }
}
