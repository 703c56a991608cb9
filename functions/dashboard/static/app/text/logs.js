// The words of the log and of a delivery's detail.

/** @type {Texts} */
export const LOGS = {
  deliveries: ["Deliveries", "配信"],
  allDeliveries: ["All deliveries", "すべての配信"],
  retries: ["Retries", "再試行"],
  deadLetters: ["Dead letters", "配信失敗メッセージ"],
  retriesText: [
    "Deliveries that took more than one attempt.",
    "2回以上試行した配信と、その結果です。",
  ],
  deadText: [
    "These used up their attempts and cannot be sent again, but you can open one to read its data. New events still go out.",
    "試行回数を使い切った配信です。送り直しはできませんが、行を開くとデータを確認できます。以降のイベントには影響しません。",
  ],
  refresh: ["Refresh", "更新"],
  limit: ["Limit", "上限"],
  "filter.success": ["Success", "成功"],
  "filter.2xx": ["Success (2xx)", "成功 (2xx)"],
  "filter.4xx": ["Client error (4xx)", "クライアントエラー (4xx)"],
  "filter.5xx": ["Server error (5xx)", "サーバーエラー (5xx)"],
  "filter.no_response": ["No response", "応答なし"],
  "filter.failed": ["Failed", "失敗"],
  "filter.pending": ["Waiting or on its way", "待機中・送信中"],
  "filter.retrying": ["Waiting to retry", "再試行待ち"],
  "filter.skipped": ["Skipped", "スキップ"],

  "column.event": ["Event", "イベント"],
  "column.result": ["Result", "結果"],
  "column.attempt": ["Attempt", "試行"],
  "column.attempts": ["Attempts", "試行回数"],
  "column.duration": ["Duration", "所要時間"],
  "column.time": ["Time", "日時"],
  "column.action": ["Action", "操作"],
  "column.id": ["ID", "ID"],
  attemptLabel: ["#{number} {trigger}", "{number}回目（{trigger}）"],
  attemptCount: ["{count}×", "{count}回"],
  "trigger.event": ["first try", "初回"],
  "trigger.retry": ["automatic", "自動"],
  "trigger.manual": ["by hand", "手動"],
  "trigger.test": ["test", "テスト"],
  noResponse: ["No response", "応答なし"],
  "error.dns": [
    "The host name could not be resolved. Check its spelling and its DNS records.",
    "ホスト名を解決できませんでした。つづりとDNSレコードを確かめてください。",
  ],
  "error.blocked_address": [
    "The URL is not a public one, so nothing was sent. Use an https URL whose host has only public addresses.",
    "公開されたURLではないため、送信していません。宛先が公開アドレスだけのhttpsのURLにしてください。",
  ],
  "error.connect": [
    "No connection to the server could be made. Check that it is running, and that its port is open to the internet.",
    "サーバーに接続できませんでした。起動しているか、ポートが公開されているかを確かめてください。",
  ],
  "error.tls": [
    "The secure connection failed. Check the server's certificate and TLS settings.",
    "TLS接続に失敗しました。サーバーの証明書とTLSの設定を確かめてください。",
  ],
  "error.timeout": [
    "The server's answer did not arrive in time. Answer at once, and do the work later.",
    "時間内に応答がありませんでした。先に応答を返し、処理はその後で行ってください。",
  ],
  "error.protocol": [
    "The server hung up, or its answer could not be read as HTTP. Read its log, and that of any proxy before it.",
    "サーバーが切断したか、応答をHTTPとして読み取れませんでした。サーバーと手前のプロキシのログを確かめてください。",
  ],
  "error.auth": [
    "There was no OAuth2 token to send. Check the webhook's auth settings.",
    "OAuth2のトークンを取得できませんでした。Webhookの auth の設定を確かめてください。",
  ],
  "error.aws": [
    "The queue or bus did not take the message. Check it, and the webhook's role.",
    "キューかバスがメッセージを受け付けませんでした。その設定とWebhookのロールを確かめてください。",
  ],
  "error.budget_exhausted": [
    "The time for this event ran out before this webhook's turn, so nothing was sent. The server is not at fault: send the delivery again.",
    "このWebhookに送る前に、イベントの持ち時間が尽きました。サーバーの問題ではありません。配信を送り直してください。",
  ],
  only200: [
    "This webhook counts only 200 as a success. Have the server answer 200.",
    "このWebhookでは200だけを成功とみなします。サーバーから200を返してください。",
  ],
  redirectFails: [
    "Redirects are not followed. Give the webhook the final URL.",
    "リダイレクトには従いません。転送先のURLをWebhookに設定してください。",
  ],
  "noStatus.aws": [
    "A queue or a bus answers with no HTTP status or body.",
    "キューやバスからの応答には、HTTPステータスや本文がありません。",
  ],
  "noStatus.poll": [
    "Your program fetched and acknowledged it, so there is no response.",
    "プログラムが取得して受領を通知したため、レスポンスはありません。",
  ],
  sentTwice: [
    "This request was sent twice: a connection that was kept open closed with no answer, or the server refused the OAuth2 token, so it was sent again at once. The server may have read both.",
    "このリクエストは2回送られました。再利用した接続が応答なしで切れたか、OAuth2のトークンが拒否されたため、すぐに送り直しています。サーバーが両方を受け取った可能性があります。",
  ],

  noDeliveries: ["No deliveries yet", "配信はまだありません"],
  noDeliveriesText: [
    "Events and tests appear here once they are sent.",
    "イベントやテストを送ると、ここに記録されます。",
  ],
  nothingSent: ["No attempts to show yet", "表示できる試行はまだありません"],
  nothingSentText: [
    "Deliveries are waiting. To see them, set Status to “Waiting or on its way”.",
    "待機中の配信があります。ステータスを「待機中・送信中」にすると確認できます。",
  ],
  manyNewer: [
    "Many newer ones have come since this list was opened.",
    "この一覧を開いた後に、新しいものが多数届いています。",
  ],
  showNewest: ["Show the newest", "最新を表示"],
  noneFit: ["Nothing fits these filters", "条件に合うものはありません"],
  noneFitText: ["Widen them to see more.", "絞り込みの条件を変えてみてください。"],
  noRetries: ["No retries", "再試行はありません"],
  noRetriesText: [
    "No delivery has had a second attempt.",
    "2回目の試行をした配信は、今のところありません。",
  ],
  noDeadLetters: ["No dead letters", "配信失敗メッセージはありません"],
  noDeadLettersText: [
    "No delivery has run out of attempts.",
    "試行回数を使い切った配信は、今のところありません。",
  ],

  deliveryTitle: ["Delivery", "配信の詳細"],
  noAttempt: [
    "No request has been sent for this delivery.",
    "この配信のリクエストは、まだ送られていません。",
  ],
  noOutcome: ["No attempt has ended yet.", "完了した試行は、まだありません。"],
  request: ["Request", "リクエスト"],
  response: ["Response", "レスポンス"],
  body: ["Body", "本文"],
  rawJson: ["Raw JSON", "生のJSON"],
  headerBlock: ["Headers", "ヘッダー"],
  responseBody: ["Body (first 4 KiB)", "本文（先頭4 KiB）"],
  bodyIndented: ["Laid out for reading", "読みやすく整形した本文"],
  bodyExact: ["Exactly as signed and sent", "署名して送ったままの本文"],
};
