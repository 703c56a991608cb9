// The console's words.

import { translator } from "../common/language.js";
import { SHARED } from "../common/text.js";

export const t = translator(SHARED, {
  console: ["Console", "運営コンソール"],
  signedOut: ["You are not signed in", "ログインしていません"],
  expired: ["Your session has ended", "セッションが終了しました"],
  howToOpen: [
    "Run this command with the operator key, and open its link.",
    "運営者キーを使って次のコマンドを実行し、表示されたリンクを開いてください。",
  ],
  none: ["Nothing to show", "該当なし"],
  "column.workspace": ["Workspace", "ワークスペース"],
  "column.webhook": ["Webhook", "Webhook"],
  "column.situation": ["Status", "状態"],
  "column.waits": ["Backlog", "待機中の配信"],
  "column.offer": ["Action", "操作"],
  "column.events": ["Events", "イベント数"],
  "column.sent": ["Attempts", "試行数"],
  "column.report": ["Report", "報告内容"],

  visitById: ["Open a workspace by its ID", "IDでワークスペースを開く"],
  visitHint: ["Open its dashboard, read-only", "ダッシュボードを閲覧専用で開く"],
  visitNote: [
    "A name opens that workspace's dashboard, read-only. Your visit is recorded in its audit log.",
    "名前を押すと、そのワークスペースのダッシュボードが閲覧専用で開きます。閲覧したことは監査ログに残ります。",
  ],
  noWorkspace: [
    "No workspace has the ID “{workspace}”.",
    "ID「{workspace}」のワークスペースはありません。",
  ],

  webhooks: ["Webhooks", "Webhook"],
  webhooksTitle: ["Webhooks that need attention", "確認が必要なWebhook"],
  active: ["Enabled", "有効"],
  failing: ["Failing", "失敗中"],
  backlogged: ["Behind", "遅延中"],
  paused: ["Paused", "一時停止中"],
  disabled: ["Disabled", "無効"],
  failingNone: ["No webhook is failing.", "失敗が続いているWebhookはありません。"],
  backloggedNone: ["No webhook is an hour behind.", "1時間以上遅れているWebhookはありません。"],
  pausedNone: ["No webhook is paused.", "一時停止中のWebhookはありません。"],
  disabledNone: ["No webhook is disabled.", "無効になっているWebhookはありません。"],
  since: ["Since {time}", "{time}から"],
  until: ["Until {time}", "{time}まで"],
  "disabled.manual": ["Until the workspace enables it", "利用者が有効にするまで停止"],
  "disabled.plan": ["By its plan's cap", "プランの上限による停止"],
  "disabled.blocked": ["Blocked", "ブロック中"],
  "disabled.failing": ["It kept failing", "失敗が続いたため"],
  "disabled.gone": ["It answered 410 Gone", "410 Goneが返されたため"],
  waiting: ["{count} waiting: {reason}", "{count}件が待機中（{reason}）"],
  "waitingFor.receiver": ["the receiver has yet to take them", "受信側の処理待ち"],
  "waitingFor.rate_limit": ["rate limit", "送信レートの上限"],
  "waitingFor.retry_after": ["the receiver asked for a break", "受信側が指定した時刻待ち"],
  "waitingFor.down": ["the receiver seems to be down", "受信側が停止している可能性"],
  "waitingFor.paused": ["paused", "一時停止中"],
  "waitingFor.order": ["an earlier event goes first", "先のイベントの完了待ち"],

  usage: ["Usage", "利用量"],
  countsLost: ["Some of its counts may be missing.", "集計の一部が欠けている可能性があります。"],
  usageNote: [
    "Newest workspace first. Counts can be two minutes behind.",
    "新しいワークスペースから順に表示します。集計は2分ほど遅れることがあります。",
  ],
  month: ["Month (UTC)", "対象月（UTC）"],
  usageNone: ["There is no workspace yet.", "ワークスペースはまだありません。"],
  deletedAt: ["Deleted {time}", "{time}に削除"],

  reports: ["Abuse reports", "迷惑送信の報告"],
  reportsNote: [
    "From people who got requests that they did not want. Anyone who has seen a request can write one.",
    "望まないリクエストを受け取った人からの報告です。リクエストを見た人なら誰でも送れます。",
  ],
  reportsNone: ["There is no report from the last 90 days.", "過去90日間の報告はありません。"],
  noMessage: ["No message", "本文なし"],
  blocked: ["Blocked", "ブロック中"],
  hostNotBlocked: ["Host not blocked", "ホストは未ブロック"],
  notBlocked: ["Not blocked", "未ブロック"],
  workspaceDeleted: ["Workspace deleted", "ワークスペース削除済み"],
  blockAsk: ["Block…", "ブロック…"],
  block: ["Block", "ブロックする"],
  blockTitle: ["Block {webhook}?", "{webhook}をブロックしますか？"],
  blockText: [
    "This disables it, and every other webhook in {workspace} that sends to a host for which it was reported. They miss new events, and the workspace cannot enable them.",
    "このWebhookと、報告されたホストに送信している{workspace}のほかのWebhookを無効にします。新しいイベントは届かなくなり、利用者は有効に戻せません。",
  ],
  blockDone: ["Blocked in {workspace}: {blocked}", "{workspace}でブロックしました：{blocked}"],
  unblockAsk: ["Unblock…", "ブロック解除…"],
  unblock: ["Unblock", "解除する"],
  unblockTitle: ["Lift the block on {webhook}?", "{webhook}のブロックを解除しますか？"],
  unblockText: [
    "{workspace} can then send to the hosts that were blocked with it again.",
    "一緒にブロックしたホストに、{workspace}から再び送信できるようになります。",
  ],
  unblockDone: [
    "The block is lifted. The webhooks stay disabled until {workspace} enables them.",
    "ブロックを解除しました。Webhookは、{workspace}の利用者が有効にするまで無効のままです。",
  ],
});

/** @param {...string} names */
export const columns = (...names) =>
  Object.fromEntries(names.map((name) => [name, t(`column.${name}`)]));
