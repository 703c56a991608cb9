"""What CloudFormation would make of the template: its rules, a takeover and an update from 0.1."""

import json
import re

import pytest
from moto.iam.access_control import IAMPolicy, PermissionResult

from hookferry_cli.local.template import Template
from hookferry_cli.shared.project import project_root
from tests.support.release_0_1 import write_project_of_0_1

KEPT = {
    "KeptTableName": "kept-table",
    "KeptTableStreamArn": "kept-stream",
    "KeptMasterKeyArn": "kept-key",
    "KeptPayloadBucketName": "kept-bucket",
}
DATA = {"Table", "MasterKey", "PayloadBucket", "PayloadBucketPolicy"}
FUNCTIONS = {
    "Fn::Equals": lambda left, right: left == right,
    "Fn::Not": lambda value: not value,
    "Fn::Or": lambda *values: any(values),
    "Fn::EachMemberEquals": lambda members, value: all(one == value for one in members),
}


def template(**parameters):
    return Template(project_root() / "template.yaml", parameters)


def holds(stack, expression):
    if not isinstance(expression, dict) or "Ref" in expression:
        return stack.resolve(expression)
    ((name, arguments),) = expression.items()
    return FUNCTIONS[name](*(holds(stack, argument) for argument in arguments))


def refusals(**parameters):
    stack = template(**parameters)
    return [
        assertion["AssertDescription"]
        for rule in stack.source["Rules"].values()
        for assertion in rule["Assertions"]
        if holds(stack, rule["RuleCondition"]) and not holds(stack, assertion["Assert"])
    ]


def as_deployed(stack):
    """The resources that are made, and all the text that remains once the choices are made."""

    def decided(value):
        if isinstance(value, list):
            return list(map(decided, value))
        if not isinstance(value, dict):
            return value
        if "Fn::If" in value:
            condition, if_true, if_false = value["Fn::If"]
            return decided(if_true if is_true(condition) else if_false)
        return {name: decided(item) for name, item in value.items()}

    def is_true(condition):
        # The other conditions add to the stack, so taking them all leaves nothing unread.
        is_choice = condition.startswith("Makes")
        return not is_choice or holds(stack, stack.source["Conditions"][condition])

    resources = stack.source["Resources"].items()
    made = {name: one for name, one in resources if is_true(one.get("Condition", ""))}
    return made, json.dumps(decided([made, stack.source["Globals"], stack.source["Outputs"]]))


@pytest.mark.parametrize("no_subnets", [[], [""]], ids=["no members", "one empty member"])
def test_subnets_need_a_security_group_however_the_empty_default_is_read(no_subnets):
    assert refusals(SubnetIds=no_subnets) == []
    assert refusals(SubnetIds=no_subnets, SecurityGroupId="sg-1") == []
    assert refusals(SubnetIds=["subnet-1", "subnet-2"], SecurityGroupId="sg-1") == []
    assert refusals(SubnetIds=["subnet-1"]) == ["SubnetIds needs SecurityGroupId."]


def test_kept_data_is_taken_over_together_but_a_stack_of_0_1_had_no_bucket():
    for name in KEPT:
        needs = [] if "Bucket" in name else [f"Taking over kept data needs {name}."]
        assert refusals(**KEPT | {name: ""}) == needs
    assert len(refusals(KeptPayloadBucketName="kept-bucket")) == 3


def test_a_stack_on_kept_data_makes_none_and_names_the_kept_wherever_it_named_its_own():
    own, own_text = as_deployed(template())
    made, text = as_deployed(template(**KEPT))

    assert own.keys() - made.keys() == DATA
    assert {own[name]["DeletionPolicy"] for name in DATA} == {"RetainExceptOnCreate"}
    assert re.findall(r'(?:Ref": "|GetAtt": "|\$\{)(?:Table|MasterKey|PayloadBucket)\b', text) == []
    assert "${Kept" not in own_text
    assert '"Ref": "Kept' not in own_text
    for part in ("/index/views", "/index/due", "}/*"):
        assert text.count(part) == own_text.count(part) - (part == "}/*")  # Less the policy's.


def test_an_update_from_0_1_replaces_no_table_key_or_queue(tmp_path):
    old = Template(write_project_of_0_1(tmp_path / "old") / "template.yaml").source["Resources"]
    new, _ = as_deployed(template())

    stateful = [name for name in old if re.search("DynamoDB|Secret|SQS", old[name]["Type"])]
    assert len(stateful) == 9
    for name in stateful:
        # Adding a stream interrupts nothing. Any change to a secret's recipe makes a new value.
        properties = new[name]["Properties"].copy()
        properties.pop("StreamSpecification", None)
        assert (new[name]["Type"], properties) == (old[name]["Type"], old[name]["Properties"])


def test_the_throttles_alarm_adds_up_each_of_its_metrics():
    total, *parts = template().resources("AWS::CloudWatch::Alarm")["ThrottlesAlarm"]["Metrics"]
    assert total["Expression"].split(" + ") == [part["Id"] for part in parts]


def test_each_alarm_is_in_the_manual_and_none_fires_before_its_metrics_first_value():
    manual = (project_root() / "docs/operations.md").read_text("utf-8")

    for name, alarm in template().resources("AWS::CloudWatch::Alarm").items():
        assert f"`{name.removesuffix('Alarm')}`" in manual or "DeadLetters" in name
        if alarm["TreatMissingData"] == "breaching":
            warm_up = alarm["WarmUpConfiguration"]["WarmUpPeriodDurationInMinutes"] * 60
            assert warm_up >= alarm["Period"] * alarm["EvaluationPeriods"]


def test_the_intake_queues_dead_letters_refuse_the_redrive_of_sqs_and_not_that_of_doctor():
    properties = template().source["Resources"]["IntakeDeadLetterQueuePolicy"]["Properties"]
    assert properties["Queues"] == [{"Ref": "IntakeDeadLetterQueue"}]
    statements = [one | {"Resource": "*"} for one in properties["PolicyDocument"]["Statement"]]
    policy = IAMPolicy(json.dumps({"Statement": statements}))

    actions = ["StartMessageMoveTask", "SendMessage", "ReceiveMessage", "DeleteMessage"]
    verdicts = {action: policy.is_action_permitted(f"sqs:{action}") for action in actions}

    assert [one for one in actions if verdicts[one] is PermissionResult.DENIED] == actions[:1]
