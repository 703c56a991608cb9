// The words for how a delivery stands.

/** @type {Texts} */
export const STANDING = {
  "state.pending": ["On its way", "送信中"],
  "state.retrying": ["Waiting to retry", "再試行待ち"],
  "state.succeeded": ["Delivered", "配信済み"],
  "state.failed": ["Failed", "失敗"],
  "state.dead": ["No attempts left", "試行上限に到達"],
  "state.skipped": ["Skipped", "スキップ"],
  nowStands: ["Now: {label}", "現在：{label}"],
  nextAttempt: ["Next try {time}", "次回 {time}"],
  dueNow: ["Its next try is due.", "まもなく再試行します。"],
  attemptsLeft: ["Attempts left: {count}", "残り{count}回"],
  noAutomaticTry: ["It is not retried by itself.", "自動では再試行しません。"],

  "outcome.recovered": ["Recovered", "復旧済み"],
  "outcome.still_failing": ["Still failing", "引き続き失敗"],
  "outcome.recoveredText": ["A later attempt succeeded.", "後の試行で届きました。"],
  "outcome.resentText": [
    "It arrived at the first attempt, and was sent again.",
    "初回で届いた後、もう一度送りました。",
  ],
  "outcome.resend_failedText": [
    "Sending it again failed. It counts as delivered, because an earlier attempt succeeded.",
    "送り直しは失敗しましたが、先の試行で届いているため配信済みとして扱います。",
  ],

  waiting: ["Waiting", "待機中"],
  "waits.receiver": ["The receiver is busy with earlier ones.", "先の配信の処理を待っています。"],
  "waits.rate_limit": ["The rate limit applies.", "送信レートの上限に達しています。"],
  "waits.retry_after": ["The server asked for a break.", "サーバーが指定した時刻を待っています。"],
  "waits.down": ["The receiver seems to be down.", "送信先が停止しているとみられます。"],
  "waits.paused": ["The webhook is paused.", "Webhookが一時停止中です。"],
  "waits.order": ["An earlier event goes first.", "先のイベントの完了を待っています。"],
  "waits.poll": [
    "Your program has yet to fetch and acknowledge it.",
    "プログラムからの取得と受領の通知を待っています。",
  ],
  "waits.disabled": [
    "It is not tried while the webhook is disabled ({why}).",
    "Webhookが無効の間は送りません（{why}）。",
  ],

  "skipped.stillOff": [
    "The webhook is disabled ({why}). Once it is enabled, Retry or Recover sends this.",
    "Webhookが無効です（{why}）。有効に戻すと、「再試行」か「まとめて再送」で送れます。",
  ],
  "skipped.onAgain": [
    "The webhook was off at the time. Retry or Recover sends this.",
    "当時はWebhookが止まっていました。「再試行」か「まとめて再送」で送れます。",
  ],
  "skipped.deleted": ["The webhook was deleted.", "Webhookが削除されています。"],
  "skipped.expired": [
    "It waited for longer than events are kept, and can no longer be sent.",
    "待機中に保存期間を過ぎたため、もう送れません。",
  ],
  "skipped.erased": [
    "Its event was erased, and can no longer be sent.",
    "イベントが消去されたため、もう送れません。",
  ],
  "off.manual": ["it was switched off", "オフにされています"],
  "off.plan": ["the plan had no place for it", "プランの上限を超えたため"],
  "off.failing": ["it failed for too long", "失敗が長く続いたため"],
  "off.gone": ["the server answered 410 Gone", "サーバーが410 Goneを返したため"],
  "off.blocked": ["the service blocked it", "運営者がブロックしたため"],
};
