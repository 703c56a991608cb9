AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: hookferry - outbound webhooks, signed, retried and logged

Parameters:
  AlarmEmail:
    Type: String
    Default: ""
    Description: Gets the alarms. Or subscribe anything else to the AlarmTopicArn output.
  MailSender:
    Type: String
    Default: ""
    Description: An address verified in SES. Without one, no mail is sent.
  LogRetentionDays:
    Type: Number
    Default: 30
    AllowedValues: [1, 3, 7, 14, 30, 60, 90, 180, 365]
  ApiRateLimit:
    Type: Number
    Default: 1000
    MinValue: 1
    Description: Requests a second, for each route.
  LightConcurrency:
    Type: Number
    Default: 100
    MinValue: 2
    MaxValue: 1000
    Description: Small workers for light deliveries. Each sends up to 50 requests at a time.
  ProbesConcurrency:
    Type: Number
    Default: 20
    MinValue: 2
    MaxValue: 1000
    Description: Small workers for receivers that hang.
  DeliveriesConcurrency:
    Type: Number
    Default: 100
    MinValue: 2
    MaxValue: 1000
    Description: Large workers for all other deliveries. Each sends up to 250 requests at a time.
  RetriesConcurrency:
    Type: Number
    Default: 20
    MinValue: 2
    MaxValue: 1000
    Description: Large workers for receivers that hang.
  IntakeConcurrency:
    Type: Number
    Default: 20
    MinValue: 2
    MaxValue: 1000
    Description: Workers for the intake queue. Each takes up to 100 messages at a time.
  CorsOrigins:
    Type: String
    Default: ""
    Description: Origins whose pages may call the API, joined by commas. The dashboard needs none.
  AssumeRoles:
    Type: String
    Default: "false"
    AllowedValues: ["true", "false"]
    Description: Lets the stack assume roles in customers' accounts, for their queues and event buses.
  DomainName:
    Type: String
    Default: ""
    Description: A custom domain for the API and the dashboard. Needs CertificateArn.
  CertificateArn:
    Type: String
    Default: ""
    Description: An ACM certificate for DomainName, in this region.
  SubnetIds:
    Type: CommaDelimitedList
    Default: ""
    Description: Private subnets behind a NAT gateway, for a fixed outgoing address.
  SecurityGroupId:
    Type: String
    Default: ""
    Description: A security group that allows outgoing traffic. Needed with SubnetIds.
  KeptTableName:
    Type: String
    Default: ""
    Description: A deleted stack's table, to use in place of a new one. Needs its stream and its key.
  KeptTableStreamArn:
    Type: String
    Default: ""
    Description: That table's stream, which has new and old images.
  KeptMasterKeyArn:
    Type: String
    Default: ""
    Description: That stack's master key, as the secret's whole ARN.
  KeptPayloadBucketName:
    Type: String
    Default: ""
    Description: That stack's bucket, if it had one.

Rules:
  DomainNeedsCertificate:
    RuleCondition: !Not [!Equals [!Ref DomainName, ""]]
    Assertions:
      - Assert: !Not [!Equals [!Ref CertificateArn, ""]]
        AssertDescription: DomainName needs CertificateArn.
  SubnetsNeedSecurityGroup:
    RuleCondition: !Equals [!Ref SecurityGroupId, ""]
    Assertions:
      # This holds whether the default is read as no members or as one that is empty.
      - Assert:
          Fn::EachMemberEquals: [!Ref SubnetIds, ""]
        AssertDescription: SubnetIds needs SecurityGroupId.
  # A table's secrets open only with its key, and a bucket loses the objects that no row names.
  KeptDataGoesTogether:
    RuleCondition: !Or
      - !Not [!Equals [!Ref KeptTableName, ""]]
      - !Not [!Equals [!Ref KeptTableStreamArn, ""]]
      - !Not [!Equals [!Ref KeptMasterKeyArn, ""]]
      - !Not [!Equals [!Ref KeptPayloadBucketName, ""]]
    Assertions:
      - Assert: !Not [!Equals [!Ref KeptTableName, ""]]
        AssertDescription: Taking over kept data needs KeptTableName.
      - Assert: !Not [!Equals [!Ref KeptTableStreamArn, ""]]
        AssertDescription: Taking over kept data needs KeptTableStreamArn.
      - Assert: !Not [!Equals [!Ref KeptMasterKeyArn, ""]]
        AssertDescription: Taking over kept data needs KeptMasterKeyArn.

Conditions:
  HasAlarmEmail: !Not [!Equals [!Ref AlarmEmail, ""]]
  HasMailSender: !Not [!Equals [!Ref MailSender, ""]]
  MayAssumeRoles: !Equals [!Ref AssumeRoles, "true"]
  HasCors: !Not [!Equals [!Ref CorsOrigins, ""]]
  HasDomain: !Not [!Equals [!Ref DomainName, ""]]
  HasSubnets: !Not [!Equals [!Join ["", !Ref SubnetIds], ""]]
  MakesTable: !Equals [!Ref KeptTableName, ""]
  MakesBucket: !Equals [!Ref KeptPayloadBucketName, ""]

# The table, the bucket and the master key are the stack's own, or kept ones. Each choice is written
# once, under a YAML anchor such as &table, and repeated as *table. The SAM CLI spells those out.
Globals:
  Function:
    Runtime: python3.13
    Architectures: [arm64]
    MemorySize: 512
    # No timeout may reach the 90 s for which a worker leases a row.
    Timeout: 30
    Layers: [!Ref SharedLayer]
    LoggingConfig:
      LogGroup: !Ref LogGroup
      LogFormat: JSON
      ApplicationLogLevel: INFO
      # Lambda's own three lines for each invocation would be most of the log bill.
      SystemLogLevel: WARN
    Environment:
      Variables:
        TABLE_NAME: &table-name !If [MakesTable, !Ref Table, !Ref KeptTableName]
        LIGHT_QUEUE_URL: !Ref LightQueue
        DELIVERIES_QUEUE_URL: !Ref DeliveriesQueue
        PROBES_QUEUE_URL: !Ref ProbesQueue
        RETRIES_QUEUE_URL: !Ref RetriesQueue
        JOBS_QUEUE_URL: !Ref JobsQueue
        DELIVERIES_DEAD_LETTER_QUEUE_URL: !Ref DeliveriesDeadLetterQueue
        INTAKE_DEAD_LETTER_QUEUE_URL: !Ref IntakeDeadLetterQueue
        PAYLOAD_BUCKET: &bucket-name !If [MakesBucket, !Ref PayloadBucket, !Ref KeptPayloadBucketName]
        OPERATOR_KEY_ARN: !Ref OperatorKey
        MASTER_KEY_ARN: &master-key !If [MakesTable, !Ref MasterKey, !Ref KeptMasterKeyArn]
        MAIL_SENDER: !Ref MailSender
        MAY_ASSUME_ROLES: !Ref AssumeRoles
        HOOKFERRY_STACK: !Ref AWS::StackName
        HOOKFERRY_CONFIG: /opt/hookferry.toml
        # For the local stack. `sam local invoke` can set only variables that are declared.
        HOOKFERRY_ALLOW_LOOPBACK: "false"
        AWS_ENDPOINT_URL: ""

Resources:
  # State

  Table:
    Type: AWS::DynamoDB::Table
    Condition: MakesTable
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions:
        - {AttributeName: pk, AttributeType: S}
        - {AttributeName: sk, AttributeType: S}
        - {AttributeName: vp, AttributeType: S}
        - {AttributeName: vs, AttributeType: S}
        - {AttributeName: dp, AttributeType: "N"}
        - {AttributeName: ds, AttributeType: "N"}
      KeySchema:
        - {AttributeName: pk, KeyType: HASH}
        - {AttributeName: sk, KeyType: RANGE}
      GlobalSecondaryIndexes:
        - IndexName: views
          KeySchema:
            - {AttributeName: vp, KeyType: HASH}
            - {AttributeName: vs, KeyType: RANGE}
          Projection: {ProjectionType: INCLUDE, NonKeyAttributes: [t]}
        - IndexName: due
          KeySchema:
            - {AttributeName: dp, KeyType: HASH}
            - {AttributeName: ds, KeyType: RANGE}
          Projection: {ProjectionType: KEYS_ONLY}
      StreamSpecification: {StreamViewType: NEW_AND_OLD_IMAGES}
      TimeToLiveSpecification: {AttributeName: ttl, Enabled: true}
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}

  # Holds large payloads. A daily job deletes those whose events are gone, and a deleted object can
  # be brought back for as long as the table's rows can. Whoever reads needs s3:ListBucket too, or
  # S3 would answer for a missing object as for a forbidden one.
  PayloadBucket:
    Type: AWS::S3::Bucket
    Condition: MakesBucket
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BucketEncryption:
        ServerSideEncryptionConfiguration:
          - ServerSideEncryptionByDefault: {SSEAlgorithm: AES256}
      PublicAccessBlockConfiguration:
        BlockPublicAcls: true
        BlockPublicPolicy: true
        IgnorePublicAcls: true
        RestrictPublicBuckets: true
      VersioningConfiguration: {Status: Enabled}
      LifecycleConfiguration:
        Rules:
          - Status: Enabled
            NoncurrentVersionExpiration: {NoncurrentDays: 35}
            ExpiredObjectDeleteMarker: true

  PayloadBucketPolicy:
    Type: AWS::S3::BucketPolicy
    Condition: MakesBucket
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      Bucket: !Ref PayloadBucket
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Deny
            Principal: "*"
            Action: s3:*
            Resource: [!GetAtt PayloadBucket.Arn, !Sub "${PayloadBucket.Arn}/*"]
            Condition:
              Bool: {"aws:SecureTransport": "false"}

  # Kept whenever the table is, because the table's secrets cannot be read without it.
  # Changing a GenerateSecretString makes CloudFormation generate a new value.
  MasterKey:
    Type: AWS::SecretsManager::Secret
    Condition: MakesTable
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      Description: Encrypts hookferry's signing secrets and custom headers
      GenerateSecretString:
        SecretStringTemplate: '{"current": "key1"}'
        GenerateStringKey: key1
        PasswordLength: 64
        ExcludePunctuation: true

  OperatorKey:
    Type: AWS::SecretsManager::Secret
    Properties:
      Description: The token of hookferry's operator
      GenerateSecretString:
        SecretStringTemplate: "{}"
        GenerateStringKey: key
        PasswordLength: 48
        ExcludePunctuation: true

  # Queues. Visibility is six times the function's timeout, so ten receives span an hour.

  DeliveriesQueue:
    Type: AWS::SQS::Queue
    Properties:
      VisibilityTimeout: 360
      MessageRetentionPeriod: 1209600
      RedrivePolicy: {deadLetterTargetArn: !GetAtt DeliveriesDeadLetterQueue.Arn, maxReceiveCount: 10}

  # The small worker's two queues share the large one's dead letters, which can do any work.
  LightQueue:
    Type: AWS::SQS::Queue
    Properties:
      VisibilityTimeout: 360
      MessageRetentionPeriod: 1209600
      RedrivePolicy: {deadLetterTargetArn: !GetAtt DeliveriesDeadLetterQueue.Arn, maxReceiveCount: 10}

  DeliveriesDeadLetterQueue:
    Type: AWS::SQS::Queue
    Properties:
      MessageRetentionPeriod: 1209600

  RetriesQueue:
    Type: AWS::SQS::Queue
    Properties:
      VisibilityTimeout: 360
      MessageRetentionPeriod: 1209600
      RedrivePolicy: {deadLetterTargetArn: !GetAtt RetriesDeadLetterQueue.Arn, maxReceiveCount: 10}

  ProbesQueue:
    Type: AWS::SQS::Queue
    Properties:
      VisibilityTimeout: 360
      MessageRetentionPeriod: 1209600
      RedrivePolicy: {deadLetterTargetArn: !GetAtt RetriesDeadLetterQueue.Arn, maxReceiveCount: 10}

  RetriesDeadLetterQueue:
    Type: AWS::SQS::Queue
    Properties:
      MessageRetentionPeriod: 1209600

  JobsQueue:
    Type: AWS::SQS::Queue
    Properties:
      VisibilityTimeout: 360
      MessageRetentionPeriod: 1209600
      RedrivePolicy: {deadLetterTargetArn: !GetAtt JobsDeadLetterQueue.Arn, maxReceiveCount: 10}

  JobsDeadLetterQueue:
    Type: AWS::SQS::Queue
    Properties:
      MessageRetentionPeriod: 1209600

  # Its function's timeout is half that of the others, so an hour takes twice the receives.
  IntakeQueue:
    Type: AWS::SQS::Queue
    Properties:
      VisibilityTimeout: 190
      MessageRetentionPeriod: 1209600
      MaximumMessageSize: 1048576
      # EventBridge can send to a queue with SQS's own key, but not to one with KMS's alias/aws/sqs.
      SqsManagedSseEnabled: true
      RedrivePolicy: {deadLetterTargetArn: !GetAtt IntakeDeadLetterQueue.Arn, maxReceiveCount: 20}

  IntakeDeadLetterQueue:
    Type: AWS::SQS::Queue
    Properties:
      MessageRetentionPeriod: 1209600
      MaximumMessageSize: 1048576
      SqsManagedSseEnabled: true

  # SQS's own redrive gives a message a new id and time. Its event could then go out twice, or reach
  # a newer workspace with the same id. `hookferry doctor --redrive` keeps both.
  IntakeDeadLetterQueuePolicy:
    Type: AWS::SQS::QueuePolicy
    Properties:
      Queues: [!Ref IntakeDeadLetterQueue]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Deny
            Principal: "*"
            Action: sqs:StartMessageMoveTask
            Resource: !GetAtt IntakeDeadLetterQueue.Arn

  IntakeQueuePolicy:
    Type: AWS::SQS::QueuePolicy
    Properties:
      Queues: [!Ref IntakeQueue]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: {Service: events.amazonaws.com}
            Action: sqs:SendMessage
            Resource: !GetAtt IntakeQueue.Arn
            Condition:
              ArnLike:
                aws:SourceArn: !Sub arn:${AWS::Partition}:events:${AWS::Region}:${AWS::AccountId}:rule/*

  # API

  Api:
    Type: AWS::Serverless::HttpApi
    Properties:
      DefaultRouteSettings:
        ThrottlingRateLimit: !Ref ApiRateLimit
        ThrottlingBurstLimit: !Ref ApiRateLimit
      RouteSettings:
        POST /v1/abuse-reports: {ThrottlingRateLimit: 5, ThrottlingBurstLimit: 20}
        POST /v1/sink/{status}: {ThrottlingRateLimit: 20, ThrottlingBurstLimit: 50}
      # SAM hands a condition to API Gateway untranslated, so these are the OpenAPI extension's keys.
      CorsConfiguration: !If
        - HasCors
        - allowOrigins: !Split [",", !Ref CorsOrigins]
          allowMethods: [GET, POST, PUT, PATCH, DELETE]
          allowHeaders: [authorization, content-type, idempotency-key]
          maxAge: 3600
        - !Ref AWS::NoValue

  Domain:
    Type: AWS::ApiGatewayV2::DomainName
    Condition: HasDomain
    Metadata:
      # The linter tries CertificateArn's empty default, which DomainNeedsCertificate rules out.
      cfn-lint: {config: {ignore_checks: [W1030]}}
    Properties:
      DomainName: !Ref DomainName
      DomainNameConfigurations:
        - {CertificateArn: !Ref CertificateArn, EndpointType: REGIONAL, SecurityPolicy: TLS_1_2}

  DomainMapping:
    Type: AWS::ApiGatewayV2::ApiMapping
    Condition: HasDomain
    Properties:
      ApiId: !Ref Api
      DomainName: !Ref Domain
      Stage: !Ref Api.Stage

  # Functions

  SharedLayer:
    Type: AWS::Serverless::LayerVersion
    Properties:
      LayerName: !Sub ${AWS::StackName}-shared
      ContentUri: layers/shared/
      CompatibleRuntimes: [python3.13]
      CompatibleArchitectures: [arm64]
      RetentionPolicy: Delete
    Metadata:
      BuildMethod: makefile
      BuildArchitecture: arm64

  IntakeFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile}
    Properties:
      Description: Takes events
      CodeUri: functions/
      Handler: intake.app.handler
      Policies:
        - Statement:
            - Effect: Allow
              Action:
                - dynamodb:BatchWriteItem
                - dynamodb:GetItem
                - dynamodb:PutItem
                - dynamodb:Query
                - dynamodb:UpdateItem
              Resource: &table !If
                - MakesTable
                - !GetAtt Table.Arn
                - !Sub arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${KeptTableName}
            - Effect: Allow
              Action: secretsmanager:GetSecretValue
              Resource: [!Ref OperatorKey]
            - Effect: Allow
              Action: [s3:DeleteObject, s3:GetObject, s3:PutObject]
              Resource: &objects !If
                - MakesBucket
                - !Sub ${PayloadBucket.Arn}/*
                - !Sub arn:${AWS::Partition}:s3:::${KeptPayloadBucketName}/*
            - Effect: Allow
              Action: s3:ListBucket
              Resource: &bucket !If
                - MakesBucket
                - !GetAtt PayloadBucket.Arn
                - !Sub arn:${AWS::Partition}:s3:::${KeptPayloadBucketName}
            - Effect: Allow
              Action: sqs:SendMessage
              Resource: &queues
                - !GetAtt LightQueue.Arn
                - !GetAtt ProbesQueue.Arn
                - !GetAtt DeliveriesQueue.Arn
                - !GetAtt RetriesQueue.Arn
                - !GetAtt JobsQueue.Arn
            - Effect: Allow
              Action: sqs:SendMessage
              Resource: [!GetAtt IntakeDeadLetterQueue.Arn]
      Events:
        Messages:
          Type: SQS
          Properties:
            Queue: !GetAtt IntakeQueue.Arn
            # Events that come together share their reads, their messages and their workers.
            BatchSize: 100
            MaximumBatchingWindowInSeconds: 1
            FunctionResponseTypes: [ReportBatchItemFailures]
            ScalingConfig: {MaximumConcurrency: !Ref IntakeConcurrency}
        Publish:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/workspaces/{workspace}/events"}
        PublishBatch:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/events/batch"}

  DeliveryFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile}
    Properties:
      Description: Signs and sends webhooks
      CodeUri: functions/
      Handler: delivery.app.handler
      # Lambda's CPU goes with memory, and TLS handshakes need it.
      MemorySize: 1024
      Timeout: 60
      # It queues its backlogs' next turns, until they are empty.
      RecursiveLoop: Allow
      VpcConfig: &vpc !If
        - HasSubnets
        - {SubnetIds: !Ref SubnetIds, SecurityGroupIds: [!Ref SecurityGroupId]}
        - !Ref AWS::NoValue
      Policies:
        - &delivering
          Statement:
            - Effect: Allow
              Action:
                - dynamodb:BatchGetItem
                - dynamodb:BatchWriteItem
                - dynamodb:DeleteItem
                - dynamodb:GetItem
                - dynamodb:PutItem
                - dynamodb:Query
                - dynamodb:UpdateItem
              Resource: *table
            - Effect: Allow
              Action: dynamodb:Query
              Resource: &views !If
                - MakesTable
                - !Sub ${Table.Arn}/index/views
                - !Sub arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${KeptTableName}/index/views
            - Effect: Allow
              Action: secretsmanager:GetSecretValue
              Resource: [*master-key]
            - Effect: Allow
              Action: s3:GetObject
              Resource: *objects
            - Effect: Allow
              Action: s3:ListBucket
              Resource: *bucket
            - Effect: Allow
              Action: sqs:SendMessage
              Resource: *queues
        - !If
          - MayAssumeRoles
          - Statement:
              - Effect: Allow
                Action: sts:AssumeRole
                Resource: !Sub arn:${AWS::Partition}:iam::*:role/*
              - Effect: Deny
                Action: sts:AssumeRole
                Resource: !Sub arn:${AWS::Partition}:iam::${AWS::AccountId}:role/*
          - !Ref AWS::NoValue
      Events:
        Deliveries:
          Type: SQS
          Properties:
            Queue: !GetAtt DeliveriesQueue.Arn
            BatchSize: 10
            FunctionResponseTypes: [ReportBatchItemFailures]
            ScalingConfig: {MaximumConcurrency: !Ref DeliveriesConcurrency}
        Retries:
          Type: SQS
          Properties:
            Queue: !GetAtt RetriesQueue.Arn
            BatchSize: 10
            FunctionResponseTypes: [ReportBatchItemFailures]
            ScalingConfig: {MaximumConcurrency: !Ref RetriesConcurrency}

  # The same code, for what deliveries/routing.py calls light. Most of its bill is for waiting.
  LightDeliveryFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile}
    Properties:
      Description: Signs and sends webhooks, a few small ones at a time
      CodeUri: functions/
      Handler: delivery.app.light_handler
      # Its worst batch takes about 130 MB.
      MemorySize: 192
      Timeout: 60
      RecursiveLoop: Allow
      VpcConfig: *vpc
      Policies: [*delivering]
      Events:
        Light:
          Type: SQS
          Properties:
            Queue: !GetAtt LightQueue.Arn
            BatchSize: 10
            FunctionResponseTypes: [ReportBatchItemFailures]
            ScalingConfig: {MaximumConcurrency: !Ref LightConcurrency}
        Probes:
          Type: SQS
          Properties:
            Queue: !GetAtt ProbesQueue.Arn
            BatchSize: 10
            FunctionResponseTypes: [ReportBatchItemFailures]
            ScalingConfig: {MaximumConcurrency: !Ref ProbesConcurrency}

  RedeliveryFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile}
    Properties:
      Description: Sends deliveries again
      CodeUri: functions/
      Handler: redelivery.app.handler
      Policies:
        - Statement:
            - Effect: Allow
              Action: dynamodb:Query
              Resource: [*table, *views]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:DeleteItem, dynamodb:GetItem, dynamodb:PutItem]
              Resource: *table
            - Effect: Allow
              Action: secretsmanager:GetSecretValue
              Resource: [!Ref OperatorKey]
            - Effect: Allow
              Action: sqs:SendMessage
              Resource: *queues
      Events:
        Redeliver:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/workspaces/{workspace}/webhooks/{webhook}/deliveries/{delivery}/redeliver"}
        Recover:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/workspaces/{workspace}/webhooks/{webhook}/recover"}
        Replay:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/workspaces/{workspace}/webhooks/{webhook}/replay"}
        ListJobs:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/workspaces/{workspace}/jobs"}
        GetJob:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/workspaces/{workspace}/jobs/{job}"}
        CancelJob:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: DELETE, Path: "/v1/workspaces/{workspace}/jobs/{job}"}

  WebhooksFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile}
    Properties:
      Description: Manages and tests webhooks, and answers pollers
      CodeUri: functions/
      Handler: webhooks.app.handler
      # Tests leave from the same address as deliveries.
      VpcConfig: !If
        - HasSubnets
        - {SubnetIds: !Ref SubnetIds, SecurityGroupIds: [!Ref SecurityGroupId]}
        - !Ref AWS::NoValue
      Policies:
        - Statement:
            - Effect: Allow
              Action:
                - dynamodb:BatchGetItem
                - dynamodb:BatchWriteItem
                - dynamodb:DeleteItem
                - dynamodb:GetItem
                - dynamodb:PutItem
                - dynamodb:Query
                - dynamodb:UpdateItem
              Resource: *table
            - Effect: Allow
              Action: dynamodb:Query
              Resource: *views
            - Effect: Allow
              Action: secretsmanager:GetSecretValue
              Resource: [!Ref OperatorKey, *master-key]
            - Effect: Allow
              Action: sqs:SendMessage
              Resource: *queues
            - Effect: Allow
              Action: s3:GetObject
              Resource: *objects
            - Effect: Allow
              Action: s3:ListBucket
              Resource: *bucket
        - !If
          - MayAssumeRoles
          - Statement:
              - Effect: Allow
                Action: sts:AssumeRole
                Resource: !Sub arn:${AWS::Partition}:iam::*:role/*
              - Effect: Deny
                Action: sts:AssumeRole
                Resource: !Sub arn:${AWS::Partition}:iam::${AWS::AccountId}:role/*
          - !Ref AWS::NoValue
      Events:
        Messages:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/workspaces/{workspace}/webhooks/{webhook}/messages"}
        Acknowledge:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/workspaces/{workspace}/webhooks/{webhook}/messages/ack"}
        RotatePollToken:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/workspaces/{workspace}/webhooks/{webhook}/rotate-poll-token"}
        ListByStatus:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/webhooks"}
        Create:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/workspaces/{workspace}/webhooks"}
        List:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/workspaces/{workspace}/webhooks"}
        Get:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/workspaces/{workspace}/webhooks/{webhook}"}
        Put:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: PUT, Path: "/v1/workspaces/{workspace}/webhooks/{webhook}"}
        Change:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: PATCH, Path: "/v1/workspaces/{workspace}/webhooks/{webhook}"}
        Delete:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: DELETE, Path: "/v1/workspaces/{workspace}/webhooks/{webhook}"}
        Restore:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/workspaces/{workspace}/webhooks/{webhook}/restore"}
        Pause:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/workspaces/{workspace}/webhooks/{webhook}/pause"}
        Resume:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/workspaces/{workspace}/webhooks/{webhook}/resume"}
        RotateSecret:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/workspaces/{workspace}/webhooks/{webhook}/rotate-secret"}
        Test:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/workspaces/{workspace}/webhooks/{webhook}/test"}
        Kit:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/workspaces/{workspace}/webhooks/{webhook}/verification-kit"}
        CheckWebhook:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/workspaces/{workspace}/webhook-checks"}
        Verify:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/workspaces/{workspace}/webhooks/{webhook}/verify"}
        EventTypes:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/event-types"}
        Profiles:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/profiles"}
        Me:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/me"}

  HistoryFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile}
    Properties:
      Description: Reads the logs
      CodeUri: functions/
      Handler: history.app.handler
      Policies:
        - Statement:
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:GetItem, dynamodb:PutItem, dynamodb:Query]
              Resource: *table
            - Effect: Allow
              Action: dynamodb:Query
              Resource: *views
            - Effect: Allow
              Action: secretsmanager:GetSecretValue
              Resource: [!Ref OperatorKey]
            - Effect: Allow
              Action: s3:GetObject
              Resource: *objects
            - Effect: Allow
              Action: s3:ListBucket
              Resource: *bucket
            - Effect: Allow
              Action: sqs:SendMessage
              Resource: [!GetAtt JobsQueue.Arn]
      Events:
        ListAttempts:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/workspaces/{workspace}/webhooks/{webhook}/attempts"}
        ListWorkspaceAttempts:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/workspaces/{workspace}/attempts"}
        ListDeliveries:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/workspaces/{workspace}/webhooks/{webhook}/deliveries"}
        GetDelivery:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/workspaces/{workspace}/webhooks/{webhook}/deliveries/{delivery}"}
        FindDelivery:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/workspaces/{workspace}/deliveries/{delivery}"}
        ListEvents:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/workspaces/{workspace}/events"}
        GetEvent:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/workspaces/{workspace}/events/{event}"}
        ListStats:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/workspaces/{workspace}/stats"}
        ListUsage:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/usage"}
        EraseEvent:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: DELETE, Path: "/v1/workspaces/{workspace}/events/{event}"}

  WorkspacesFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile}
    Properties:
      Description: Manages workspaces, credentials and abuse reports
      CodeUri: functions/
      Handler: workspaces.app.handler
      Policies:
        - Statement:
            - Effect: Allow
              Action:
                - dynamodb:BatchGetItem
                - dynamodb:BatchWriteItem
                - dynamodb:DeleteItem
                - dynamodb:GetItem
                - dynamodb:PutItem
                - dynamodb:Query
                - dynamodb:UpdateItem
              Resource: *table
            - Effect: Allow
              Action: dynamodb:Query
              Resource: *views
            - Effect: Allow
              Action: secretsmanager:GetSecretValue
              Resource: [!Ref OperatorKey]
            - Effect: Allow
              Action: sqs:SendMessage
              Resource: [!GetAtt JobsQueue.Arn]
      Events:
        Put:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: PUT, Path: "/v1/workspaces/{workspace}"}
        Get:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/workspaces/{workspace}"}
        Delete:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: DELETE, Path: "/v1/workspaces/{workspace}"}
        List:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/workspaces"}
        CreateSession:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/workspaces/{workspace}/sessions"}
        RevokeSessions:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: DELETE, Path: "/v1/workspaces/{workspace}/sessions"}
        CreateConsoleSession:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: /v1/console-sessions}
        RevokeConsoleSessions:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: DELETE, Path: /v1/console-sessions}
        Visit:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: PUT, Path: "/v1/workspaces/{workspace}/visit"}
        CreateKey:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/keys"}
        ListKeys:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/keys"}
        RevokeKey:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: DELETE, Path: "/v1/keys/{key}"}
        Audit:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/workspaces/{workspace}/audit"}
        OperatorAudit:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: /v1/audit}
        ReportAbuse:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/abuse-reports"}
        ListAbuseReports:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/abuse-reports"}
        Block:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: PUT, Path: "/v1/workspaces/{workspace}/webhooks/{webhook}/block"}
        Unblock:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: DELETE, Path: "/v1/workspaces/{workspace}/webhooks/{webhook}/block"}

  SchedulerFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile}
    Properties:
      Description: Queues long waits and anything overdue
      CodeUri: functions/
      Handler: scheduler.app.handler
      Timeout: 55
      Policies:
        - Statement:
            - Effect: Allow
              Action:
                - dynamodb:BatchGetItem
                - dynamodb:BatchWriteItem
                - dynamodb:GetItem
                - dynamodb:PutItem
                - dynamodb:UpdateItem
              Resource: *table
            - Effect: Allow
              Action: dynamodb:Query
              Resource:
                - *table
                - !If
                  - MakesTable
                  - !Sub ${Table.Arn}/index/due
                  - !Sub arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${KeptTableName}/index/due
                - *views
            - Effect: Allow
              Action: sqs:SendMessage
              Resource: *queues
      Events:
        EachMinute:
          Type: Schedule
          Properties: {Schedule: rate(1 minute)}
        EachDay:
          Type: Schedule
          Properties: {Schedule: rate(1 day), Input: '{"daily": true}'}

  JobsFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile}
    Properties:
      Description: Recovers, replays, erases and mails
      CodeUri: functions/
      Handler: jobs.app.handler
      Timeout: 60
      # It queues its own next step, until the job's range ends.
      RecursiveLoop: Allow
      Policies:
        - Statement:
            - Effect: Allow
              Action:
                - dynamodb:BatchGetItem
                - dynamodb:BatchWriteItem
                - dynamodb:DeleteItem
                - dynamodb:GetItem
                - dynamodb:PutItem
                - dynamodb:Query
                - dynamodb:UpdateItem
              Resource: *table
            - Effect: Allow
              Action: dynamodb:Query
              Resource: *views
            - Effect: Allow
              Action: [s3:DeleteObject, s3:GetObject]
              Resource: *objects
            - Effect: Allow
              Action: s3:ListBucket
              Resource: *bucket
            - Effect: Allow
              Action: sqs:SendMessage
              Resource: *queues
            - Effect: Allow
              Action: sqs:GetQueueAttributes
              Resource: [!GetAtt DeliveriesDeadLetterQueue.Arn]
        - !If
          - HasMailSender
          - Statement:
              - Effect: Allow
                Action: ses:SendEmail
                Resource:
                  - !Sub arn:${AWS::Partition}:ses:${AWS::Region}:${AWS::AccountId}:identity/*
                  - !Sub arn:${AWS::Partition}:ses:${AWS::Region}:${AWS::AccountId}:configuration-set/*
                Condition:
                  StringEquals: {"ses:FromAddress": !Ref MailSender}
          - !Ref AWS::NoValue
      Events:
        Jobs:
          Type: SQS
          Properties:
            Queue: !GetAtt JobsQueue.Arn
            BatchSize: 1
            FunctionResponseTypes: [ReportBatchItemFailures]
            ScalingConfig: {MaximumConcurrency: 10}

  CountingFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile}
    Properties:
      Description: Counts events and attempts
      CodeUri: functions/
      Handler: counting.app.handler
      Policies:
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:PutItem]
              Resource: *table
            - Effect: Allow
              Action: sqs:SendMessage
              Resource: [!GetAtt JobsQueue.Arn]
      Events:
        Writes:
          Type: DynamoDB
          Properties:
            Stream: &stream !If [MakesTable, !GetAtt Table.StreamArn, !Ref KeptTableStreamArn]
            StartingPosition: TRIM_HORIZON
            BatchSize: 1000
            # Each batch costs a write, and counts may be two minutes late.
            MaximumBatchingWindowInSeconds: 90
            # Only with this does an event name its shard, which tells a repeat from a new write.
            TumblingWindowInSeconds: 900
            FilterCriteria:
              Filters:
                - Pattern: '{"eventName": ["INSERT", "MODIFY"], "dynamodb": {"Keys": {"pk": {"S": [{"prefix": "E#"}]}}}}'
                - Pattern: '{"eventName": ["INSERT", "MODIFY"], "dynamodb": {"Keys": {"pk": {"S": [{"prefix": "L#"}]}, "sk": {"S": [{"prefix": "A#"}]}}}}'

  DashboardFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile}
    Properties:
      Description: Serves the public pages
      CodeUri: functions/
      Handler: dashboard.app.handler
      Events:
        OpenApi:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/openapi.json"}
        Health:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/health"}
        Home:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/"}
        About:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/about"}
        Console:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/console"}
        Sink:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/sink/{status}"}
        # SAM makes only the name `proxy+` a wildcard in the permission to invoke the function.
        Assets:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/assets/{proxy+}"}

  # Operations. The manual's operations page says what to do about each alarm.

  LogGroup:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: !Ref LogRetentionDays

  AlarmTopic:
    Type: AWS::SNS::Topic

  AlarmSubscription:
    Type: AWS::SNS::Subscription
    Condition: HasAlarmEmail
    Properties:
      TopicArn: !Ref AlarmTopic
      Protocol: email
      Endpoint: !Ref AlarmEmail

  DeliveriesDeadLettersAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Messages of the light or deliveries queue failed for an hour. Fix the cause and redrive.
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{Name: QueueName, Value: !GetAtt DeliveriesDeadLetterQueue.QueueName}]
      Statistic: Maximum
      Period: 300
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      EvaluationPeriods: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  RetriesDeadLettersAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Messages of the probes or retries queue failed for an hour. Fix the cause and redrive.
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{Name: QueueName, Value: !GetAtt RetriesDeadLetterQueue.QueueName}]
      Statistic: Maximum
      Period: 300
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      EvaluationPeriods: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  JobsDeadLettersAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Messages of the jobs queue failed for an hour. Fix the cause and redrive.
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{Name: QueueName, Value: !GetAtt JobsDeadLetterQueue.QueueName}]
      Statistic: Maximum
      Period: 300
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      EvaluationPeriods: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  IntakeDeadLettersAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Messages of the intake queue were not published. hookferry doctor shows why.
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{Name: QueueName, Value: !GetAtt IntakeDeadLetterQueue.QueueName}]
      Statistic: Maximum
      Period: 300
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      EvaluationPeriods: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  IntakeAgeAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A message has been in the intake queue for ten minutes.
      Namespace: AWS/SQS
      MetricName: ApproximateAgeOfOldestMessage
      Dimensions: [{Name: QueueName, Value: !GetAtt IntakeQueue.QueueName}]
      Statistic: Maximum
      Period: 300
      ComparisonOperator: GreaterThanThreshold
      Threshold: 600
      EvaluationPeriods: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  DeliveriesAgeAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A message has been in the deliveries queue for ten minutes.
      Namespace: AWS/SQS
      MetricName: ApproximateAgeOfOldestMessage
      Dimensions: [{Name: QueueName, Value: !GetAtt DeliveriesQueue.QueueName}]
      Statistic: Maximum
      Period: 300
      ComparisonOperator: GreaterThanThreshold
      Threshold: 600
      EvaluationPeriods: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  LightAgeAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A message has been in the light queue for ten minutes.
      Namespace: AWS/SQS
      MetricName: ApproximateAgeOfOldestMessage
      Dimensions: [{Name: QueueName, Value: !GetAtt LightQueue.QueueName}]
      Statistic: Maximum
      Period: 300
      ComparisonOperator: GreaterThanThreshold
      Threshold: 600
      EvaluationPeriods: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  RetriesAgeAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A message has been in the retries queue for an hour.
      Namespace: AWS/SQS
      MetricName: ApproximateAgeOfOldestMessage
      Dimensions: [{Name: QueueName, Value: !GetAtt RetriesQueue.QueueName}]
      Statistic: Maximum
      Period: 300
      ComparisonOperator: GreaterThanThreshold
      Threshold: 3600
      EvaluationPeriods: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  ProbesAgeAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A message has been in the probes queue for an hour.
      Namespace: AWS/SQS
      MetricName: ApproximateAgeOfOldestMessage
      Dimensions: [{Name: QueueName, Value: !GetAtt ProbesQueue.QueueName}]
      Statistic: Maximum
      Period: 300
      ComparisonOperator: GreaterThanThreshold
      Threshold: 3600
      EvaluationPeriods: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  JobsAgeAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A message has been in the jobs queue for half an hour.
      Namespace: AWS/SQS
      MetricName: ApproximateAgeOfOldestMessage
      Dimensions: [{Name: QueueName, Value: !GetAtt JobsQueue.QueueName}]
      Statistic: Maximum
      Period: 300
      ComparisonOperator: GreaterThanThreshold
      Threshold: 1800
      EvaluationPeriods: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  MessagesFailingAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A queue has handed out a message for the third time or more, so it keeps failing.
      Namespace: hookferry
      MetricName: MessagesFailing
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 300
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      EvaluationPeriods: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  IntakeErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The intake function keeps crashing or timing out.
      Namespace: AWS/Lambda
      MetricName: Errors
      Dimensions: [{Name: FunctionName, Value: !Ref IntakeFunction}]
      Statistic: Sum
      Period: 300
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      EvaluationPeriods: 2
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  DeliveryErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The delivery function keeps crashing or timing out.
      Namespace: AWS/Lambda
      MetricName: Errors
      Dimensions: [{Name: FunctionName, Value: !Ref DeliveryFunction}]
      Statistic: Sum
      Period: 300
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      EvaluationPeriods: 2
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  LightDeliveryErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The light delivery function keeps crashing or timing out.
      Namespace: AWS/Lambda
      MetricName: Errors
      Dimensions: [{Name: FunctionName, Value: !Ref LightDeliveryFunction}]
      Statistic: Sum
      Period: 300
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      EvaluationPeriods: 2
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  JobsErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The jobs function keeps crashing or timing out.
      Namespace: AWS/Lambda
      MetricName: Errors
      Dimensions: [{Name: FunctionName, Value: !Ref JobsFunction}]
      Statistic: Sum
      Period: 300
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      EvaluationPeriods: 2
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  SchedulerErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The scheduler function keeps crashing or timing out.
      Namespace: AWS/Lambda
      MetricName: Errors
      Dimensions: [{Name: FunctionName, Value: !Ref SchedulerFunction}]
      Statistic: Sum
      Period: 300
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      EvaluationPeriods: 2
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  # All functions share the account's concurrency, so the three busiest and the one that runs each
  # minute stand for the rest. The account's own metric would count other applications too.
  ThrottlesAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Lambda has refused to run a function, for lack of concurrency.
      Metrics:
        # An idle function has no value, which + takes for 0.
        - {Id: throttles, Expression: intake + delivery + light + scheduler, ReturnData: true}
        - Id: intake
          ReturnData: false
          MetricStat:
            Metric:
              Namespace: AWS/Lambda
              MetricName: Throttles
              Dimensions: [{Name: FunctionName, Value: !Ref IntakeFunction}]
            Stat: Sum
            Period: 300
        - Id: delivery
          ReturnData: false
          MetricStat:
            Metric:
              Namespace: AWS/Lambda
              MetricName: Throttles
              Dimensions: [{Name: FunctionName, Value: !Ref DeliveryFunction}]
            Stat: Sum
            Period: 300
        - Id: light
          ReturnData: false
          MetricStat:
            Metric:
              Namespace: AWS/Lambda
              MetricName: Throttles
              Dimensions: [{Name: FunctionName, Value: !Ref LightDeliveryFunction}]
            Stat: Sum
            Period: 300
        - Id: scheduler
          ReturnData: false
          MetricStat:
            Metric:
              Namespace: AWS/Lambda
              MetricName: Throttles
              Dimensions: [{Name: FunctionName, Value: !Ref SchedulerFunction}]
            Stat: Sum
            Period: 300
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      EvaluationPeriods: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  CountingAgeAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Statistics and usage are half an hour behind. After a day, counts are lost.
      Namespace: AWS/Lambda
      MetricName: IteratorAge
      Dimensions: [{Name: FunctionName, Value: !Ref CountingFunction}]
      Statistic: Maximum
      Period: 300
      ComparisonOperator: GreaterThanThreshold
      Threshold: 1800000
      EvaluationPeriods: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  ApiErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The functions behind the API keep failing or being throttled.
      Namespace: AWS/ApiGateway
      MetricName: 5xx
      Dimensions: [{Name: ApiId, Value: !Ref Api}]
      Statistic: Sum
      Period: 300
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      EvaluationPeriods: 2
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  SchedulerSilentAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The scheduler has finished no run for 15 minutes, so long retries wait.
      Namespace: hookferry
      MetricName: SchedulerQueued
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: SampleCount
      Period: 300
      ComparisonOperator: LessThanThreshold
      Threshold: 1
      EvaluationPeriods: 3
      TreatMissingData: breaching
      # The time before a new stack's first run would count as silence.
      WarmUpConfiguration: {WarmUpPeriodDurationInMinutes: 20}
      AlarmActions: [!Ref AlarmTopic]

  EventsNotAcceptedAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Events could not be stored or queued, and their publisher got a 503 for them.
      Namespace: hookferry
      MetricName: EventsNotAccepted
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 300
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      EvaluationPeriods: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  TurnsFailedAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Sending from a backlog keeps failing on our side. The log has the cause.
      Namespace: hookferry
      MetricName: TurnsFailed
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 300
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      EvaluationPeriods: 2
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  UnreadableRowsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A row or a payload's object is damaged, missing or from a later release. The log names it.
      Namespace: hookferry
      MetricName: UnreadableRows
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 3600
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      EvaluationPeriods: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  JobsFailedAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A job's step has failed ten times over four hours.
      Namespace: hookferry
      MetricName: JobsFailed
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 3600
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      EvaluationPeriods: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  OperationsDashboard:
    Type: AWS::CloudWatch::Dashboard
    Properties:
      DashboardBody: !Sub
        - |
          {"widgets": [
            {"type": "metric", "width": 12, "properties": {
              "title": "Attempts", "region": "${AWS::Region}", "stat": "Sum", "metrics": [
                ["hookferry", "AttemptsSucceeded", "service", "${AWS::StackName}"],
                ["hookferry", "AttemptsFailed", "service", "${AWS::StackName}"]]}},
            {"type": "metric", "width": 12, "properties": {
              "title": "API calls", "region": "${AWS::Region}", "stat": "Sum", "metrics": [
                ["AWS/ApiGateway", "Count", "ApiId", "${Api}"],
                ["AWS/ApiGateway", "4xx", "ApiId", "${Api}"],
                ["AWS/ApiGateway", "5xx", "ApiId", "${Api}"]]}},
            {"type": "metric", "width": 12, "properties": {
              "title": "Oldest message, seconds", "region": "${AWS::Region}", "stat": "Maximum", "metrics": [
                ["AWS/SQS", "ApproximateAgeOfOldestMessage", "QueueName", "${IntakeQueue.QueueName}"],
                ["AWS/SQS", "ApproximateAgeOfOldestMessage", "QueueName", "${LightQueue.QueueName}"],
                ["AWS/SQS", "ApproximateAgeOfOldestMessage", "QueueName", "${DeliveriesQueue.QueueName}"],
                ["AWS/SQS", "ApproximateAgeOfOldestMessage", "QueueName", "${ProbesQueue.QueueName}"],
                ["AWS/SQS", "ApproximateAgeOfOldestMessage", "QueueName", "${RetriesQueue.QueueName}"],
                ["AWS/SQS", "ApproximateAgeOfOldestMessage", "QueueName", "${JobsQueue.QueueName}"]]}},
            {"type": "metric", "width": 12, "properties": {
              "title": "Dead letters", "region": "${AWS::Region}", "stat": "Maximum", "metrics": [
                ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${IntakeDeadLetterQueue.QueueName}"],
                ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${DeliveriesDeadLetterQueue.QueueName}"],
                ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${RetriesDeadLetterQueue.QueueName}"],
                ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${JobsDeadLetterQueue.QueueName}"]]}},
            {"type": "metric", "width": 12, "properties": {
              "title": "Function errors", "region": "${AWS::Region}", "stat": "Sum", "metrics": [
                ["AWS/Lambda", "Errors", "FunctionName", "${LightDeliveryFunction}"],
                ["AWS/Lambda", "Errors", "FunctionName", "${DeliveryFunction}"],
                ["AWS/Lambda", "Errors", "FunctionName", "${JobsFunction}"],
                ["AWS/Lambda", "Errors", "FunctionName", "${SchedulerFunction}"]]}},
            {"type": "metric", "width": 12, "properties": {
              "title": "Table units", "region": "${AWS::Region}", "stat": "Sum", "metrics": [
                ["AWS/DynamoDB", "ConsumedWriteCapacityUnits", "TableName", "${TableName}"],
                ["AWS/DynamoDB", "ConsumedReadCapacityUnits", "TableName", "${TableName}"]]}}
          ]}
        - TableName: *table-name

Outputs:
  ApiUrl:
    Value: !Sub https://${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}
  DomainTarget:
    Condition: HasDomain
    Description: Point DomainName here with a CNAME or alias record.
    Value: !GetAtt Domain.RegionalDomainName
  OperatorKeyArn:
    Description: The secret whose `key` is the operator key.
    Value: !Ref OperatorKey
  MasterKeyArn:
    Value: *master-key
  TableName:
    Value: *table-name
  TableStreamArn:
    Value: *stream
  PayloadBucketName:
    Value: *bucket-name
  IntakeQueueUrl:
    Description: Takes events as messages.
    Value: !Ref IntakeQueue
  IntakeQueueArn:
    Description: The target for an EventBridge rule.
    Value: !GetAtt IntakeQueue.Arn
  LightQueueUrl:
    Value: !Ref LightQueue
  DeliveriesQueueUrl:
    Value: !Ref DeliveriesQueue
  ProbesQueueUrl:
    Value: !Ref ProbesQueue
  RetriesQueueUrl:
    Value: !Ref RetriesQueue
  JobsQueueUrl:
    Value: !Ref JobsQueue
  AlarmTopicArn:
    Value: !Ref AlarmTopic
  LogGroupName:
    Value: !Ref LogGroup
