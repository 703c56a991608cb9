// The words of the form that creates or edits a webhook.

/** @type {Texts} */
export const FORM = {
  createTitle: ["New webhook", "新しいWebhook"],
  editTitle: ["Edit webhook", "Webhookを編集"],
  created: ["Your webhook is ready", "Webhookを作成しました"],
  managedText: [
    "This webhook is managed by {tool}, which may overwrite what you change here.",
    "このWebhookは{tool}で管理されています。ここでの変更は上書きされることがあります。",
  ],
  create: ["Create webhook", "Webhookを作成"],
  save: ["Save", "保存"],
  saved: ["Your changes are saved.", "変更を保存しました。"],
  url: ["Endpoint URL (https://…)", "送信先URL（https://…）"],
  urlHint: [
    "A public https address of up to 2,048 characters, with no user name or password.",
    "インターネットから届くhttpsのURL（2,048文字以内）。ユーザー名やパスワードは含められません。",
  ],
  urlRefused: ["This URL cannot be used:", "このURLは登録できません。"],
  allEventsHint: ["Including types that are added later.", "今後追加される種類も含みます。"],
  eventNames: ["Types by name", "種類を名前で指定"],
  eventNamesHint: [
    "Types or groups, separated by commas: order.paid, invoice.*",
    "種類またはグループをカンマで区切って入力します（例：order.paid, invoice.*）。",
  ],
  otherEvents: ["Other", "その他"],
  selectAll: ["Select all", "すべて選択"],
  clearAll: ["Clear all", "すべての選択を解除"],
  chooseEvent: ["Choose at least one event.", "イベントを1つ以上選んでください。"],
  description: ["Description", "説明"],
  descriptionHint: [
    "What it is for, in up to 255 characters.",
    "何に使うかのメモです（255文字以内）。",
  ],
  statusHint: ["A disabled webhook gets no events.", "無効にしている間、イベントは送られません。"],
  waitsForPlan: ["Paused until an upgrade", "アップグレードまで停止"],
  waitsForPlanHint: [
    "Your plan has no place for it. To switch it off yourself, choose Disabled.",
    "プランの上限を超えたため停止中です。ご自身で止めておく場合は「無効」を選んでください。",
  ],
  advanced: ["Advanced", "詳細設定"],
  "setting.headers": ["Custom headers", "カスタムヘッダー"],
  "setting.headersHint": [
    "Up to 10, sent with every request. Values are stored encrypted and never shown again.",
    "毎回のリクエストに付けます（10個まで）。値は暗号化して保存し、再表示はしません。",
  ],
  headerName: ["Header name", "ヘッダー名"],
  headerValue: ["Value", "値"],
  headerTwice: ["Each header can be named only once.", "同じ名前のヘッダーが複数あります。"],
  addHeader: ["Add header", "ヘッダーを追加"],
  removeHeader: ["Remove header", "ヘッダーを削除"],
  "setting.match": ["Conditions", "配信条件"],
  "setting.rate_limit": ["Rate limit", "レート制限"],
  "setting.rate_limitHint": [
    "Requests a second, from 0.001 to 1,000. The rest wait their turn.",
    "1秒あたりのリクエスト数（0.001〜1,000）。超えた分は順番を待ってから送ります。",
  ],
  notANumber: ["Enter a number, such as 5 or 0.5.", "5や0.5のような数値を入力してください。"],
  webhookName: ["Name", "名前"],
  webhookNameHint: [
    "The card's title. Some formats also send it in the body.",
    "カードの見出しになります。形式によっては本文にも入ります。",
  ],
  profile: ["Format", "形式"],
  profileHint: [
    "Sets the headers, signature and retries. It cannot be changed later.",
    "ヘッダー・署名・再試行の方式が決まります。あとから変更はできません。",
  ],
  onlyNewEvents: [
    "The new webhook gets events from now on.",
    "新しいWebhookには、これから起きるイベントが届きます。",
  ],
  createdForBus: [
    "The webhook is created. Now set up its role.",
    "Webhookを作成しました。続けてロールを設定してください。",
  ],
  savedAndSigned: [
    "Your changes are saved. Deliveries now carry a signature: if you do not have the secret, replace it to get one.",
    "変更を保存しました。今後の配信には署名が付きます。シークレットが手元にない場合は、作り直してください。",
  ],
  createInDoubt: [
    "No answer came, so the webhook may or may not exist. Press Create webhook again: you will get one webhook, not two.",
    "応答がなかったため、作成されたかどうか分かりません。もう一度「Webhookを作成」を押してください。二重に作成されることはありません。",
  ],
  saveInDoubt: [
    "No answer came, so your changes may or may not be saved. It is safe to press Save again.",
    "応答がなかったため、保存されたかどうか分かりません。もう一度「保存」を押しても問題ありません。",
  ],
  unchanged: ["Unchanged", "変更しない"],

  draftKept: ["What you typed here earlier is back.", "入力途中の内容を復元しました。"],
  draftWasCreated: [
    "Your last try did create this webhook, though no answer came. Create webhook saves the form to it and replaces its secret. To add another webhook, discard this first.",
    "応答は届きませんでしたが、このWebhookは作成済みです。「Webhookを作成」を押すと、この内容で上書きしてシークレットを作り直します。別のWebhookを追加する場合は、先に破棄してください。",
  ],
  draftLacksSecrets: [
    "Header values, secrets, private keys and URLs that may hold a token are not kept in the browser. Enter them again.",
    "ヘッダーの値・シークレット・秘密鍵と、トークンを含む可能性のあるURLは、ブラウザーに残しません。もう一度入力してください。",
  ],
  discardDraft: ["Discard", "破棄"],

  otherDestinations: ["Use something other than a URL", "URL以外の送信先を使う"],
  destinationKind: ["Destination", "送信先の種類"],
  "destination.http": ["Your server", "サーバー"],
  "destination.httpHint": ["We send each event to its URL.", "イベントをURLへ送ります。"],
  "destination.pollHint": [
    "Your program fetches events with a token. It needs no public address.",
    "プログラムからトークンで取得します。公開アドレスは不要です。",
  ],
  "destination.sqsHint": [
    "A queue in your AWS account.",
    "お使いのAWSアカウントのキューへ送ります。",
  ],
  "destination.eventbridgeHint": [
    "An event bus in your AWS account.",
    "お使いのAWSアカウントのイベントバスへ送ります。",
  ],
  queueUrl: ["Queue URL", "キューのURL"],
  queueUrlHint: [
    "Such as https://sqs.us-east-1.amazonaws.com/111122223333/orders",
    "例：https://sqs.ap-northeast-1.amazonaws.com/111122223333/orders",
  ],
  busArn: ["Event bus ARN", "イベントバスのARN"],
  busArnHint: [
    "Such as arn:aws:events:us-east-1:111122223333:event-bus/orders",
    "例：arn:aws:events:ap-northeast-1:111122223333:event-bus/orders",
  ],
  roleArn: ["Role ARN", "ロールのARN"],
  roleArnHint: [
    "The IAM role that we send as, such as arn:aws:iam::111122223333:role/webhooks. It need not exist yet: the next page gives its two policies.",
    "送信に使うIAMロールです（例：arn:aws:iam::111122223333:role/webhooks）。未作成でもかまいません。必要な2つのポリシーは次の画面に表示します。",
  ],
  settingsLost: [
    "Saving removes what this destination cannot use: {lost}.",
    "この送信先では使えないため、保存すると次の設定を削除します：{lost}",
  ],
  listSeparator: [", ", "、"],

  searchEvents: ["Search event types", "イベントの種類を検索"],
  chosenOnly: ["Only those chosen", "選択中のみ表示"],
  eventCounts: [
    "{chosen} chosen · {shown} of {total} shown",
    "{chosen}件を選択中・{total}件中{shown}件を表示",
  ],
  seeExamples: ["See examples", "例を見る"],
  tooManyEvents: [
    "You have chosen {count}, and the most is {most}. Choose fewer, or All events.",
    "選べるのは{most}個までです（現在{count}個）。減らすか、「すべてのイベント」を選んでください。",
  ],

  advancedHint: ["Headers, conditions, order, authentication", "ヘッダー・条件・順序・認証"],
  settingInUse: ["In use", "設定済み"],
  headerIncomplete: ["A header needs a name and a value.", "ヘッダーには名前と値が必要です。"],

  "setting.matchHint": [
    "An event is sent only if every condition holds. A condition holds if the field has any one of its values.",
    "すべての条件に当てはまるイベントだけを送ります。値が複数ある条件は、どれか1つに一致すれば当てはまります。",
  ],
  condition: ["Condition", "条件"],
  conditionPath: ["Field", "フィールド"],
  conditionType: ["Kind of value", "値の種類"],
  conditionValue: ["Equal to", "一致する値"],
  "is.string": ["is the text", "文字列"],
  "is.number": ["is the number", "数値"],
  "is.true": ["is true", "true（真）"],
  "is.false": ["is false", "false（偽）"],
  "is.null": ["is null", "null"],
  emptyText: ["(empty)", "（空文字）"],
  addCondition: ["Add condition", "条件を追加"],
  removeCondition: ["Remove condition", "条件を削除"],
  addValue: ["Or another value", "または別の値"],
  removeValue: ["Remove value", "値を削除"],
  badPath: [
    "Name a field under data or context, such as data.order.status.",
    "data.order.status のように、data か context 以下のフィールドを半角で指定してください。",
  ],
  pathTwice: [
    "This field has a condition already. Add the value to that one.",
    "このフィールドの条件はすでにあります。そちらに値を追加してください。",
  ],
  contextIsText: ["Under context, every value is text.", "context 以下の値は、すべて文字列です。"],

  "setting.order": ["Order and concurrency", "順序と同時送信数"],
  inOrder: ["Send in order", "順番どおりに送る"],
  inOrderHint: [
    "Events with the same ordering key go one at a time, oldest first. One that is being retried holds up those behind it.",
    "順序キーが同じイベントを、古い順に1件ずつ送ります。再試行中のイベントがあると、後続はその完了を待ちます。",
  ],
  "setting.max_concurrency": ["Most requests at once", "同時送信数の上限"],
  "setting.max_concurrencyHint": [
    "From 1 to 250. If it is empty, as many go as the receiver can take.",
    "1〜250。空欄の場合は、受信側が処理できる数に合わせます。",
  ],

  "setting.auth": ["OAuth2", "OAuth2"],
  useOauth: ["Send an access token", "アクセストークンを付ける"],
  useOauthHint: [
    "We get it by the client credentials grant, and send it in the Authorization header.",
    "クライアントクレデンシャルフローで取得し、Authorizationヘッダーで送ります。",
  ],
  tokenUrl: ["Token URL", "トークンURL"],
  clientId: ["Client ID", "クライアントID"],
  clientSecret: ["Client secret", "クライアントシークレット"],
  clientSecretHint: [
    "Stored encrypted and never shown again.",
    "暗号化して保存し、再表示はしません。",
  ],
  oauthScopes: ["Scopes", "スコープ"],
  oauthScopesHint: ["Separated by spaces.", "スペースで区切ります。"],
  oauthAudience: ["Audience", "オーディエンス"],

  "setting.tls": ["TLS certificates", "TLS証明書"],
  clientCertificate: ["Client certificate", "クライアント証明書"],
  clientCertificateHint: [
    "For mutual TLS. PEM, with its intermediates. Clearing it also removes the key.",
    "相互TLS用です。中間証明書を含めてPEM形式で貼り付けます。空にすると秘密鍵も削除します。",
  ],
  clientKey: ["Private key", "秘密鍵"],
  clientKeyHint: [
    "PEM, with no passphrase. Stored encrypted and never shown again.",
    "パスフレーズなしのPEM形式。暗号化して保存し、再表示はしません。",
  ],
  caCertificate: ["Your certificate authority", "独自の認証局の証明書"],
  caCertificateHint: [
    "PEM. Needed if no public authority issued your server's certificate.",
    "PEM形式。サーバーの証明書が公的な認証局のものでない場合に必要です。",
  ],
};
