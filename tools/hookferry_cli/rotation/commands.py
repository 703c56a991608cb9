"""Rotates a deployed stack's keys. These use your AWS credentials, not the API."""

import time
from typing import Annotated

import typer

from hookferry_cli.shared.options import AwsProfile, Region, RequiredStack, group
from hookferry_cli.shared.stack_address import StackAddress
from hookferry_cli.shared.terminal import if_cut_short, tell, uninterrupted

app = typer.Typer()
commands = group(app, "rotate", "Rotate a stack's own keys, with no outage.")


@commands.command()
def master_key(stack: RequiredStack, region: Region = None, aws_profile: AwsProfile = None) -> None:
    """Encrypt every webhook's secrets under a new master key. The old keys stay, for backups."""
    from hookferry.platform import vault
    from hookferry.webhooks.resealing import reseal_all
    from hookferry_cli.shared.deployment import inside_stack

    with inside_stack(StackAddress(stack, region, aws_profile)):
        key_id = vault.add_master_key()
        count = reseal_all()
    print(f"The master key is now {key_id}. Webhooks encrypted again: {count}.")


@commands.command()
def operator_key(
    stack: RequiredStack,
    overlap_minutes: Annotated[
        int, typer.Option(min=0, help="How long the old key and its sessions go on working.")
    ] = 60,
    region: Region = None,
    aws_profile: AwsProfile = None,
) -> None:
    """Make a new operator key and print it."""
    from hookferry.platform import clock, vault
    from hookferry_cli.shared.deployment import inside_stack

    with inside_stack(StackAddress(stack, region, aws_profile)) as outputs, uninterrupted():
        # The advice is not to rotate again, which would end the old key's overlap.
        advice = (
            f"No new operator key was shown. The current one is in {outputs['OperatorKeyArn']}."
        )
        with if_cut_short(advice):
            key = vault.rotate_operator_key(overlap_minutes * clock.MINUTE)
            # Until then, a function that has just read the secret would refuse the new key.
            time.sleep(vault.RECHECK_SECONDS)
            print(key, flush=True)
    if overlap_minutes == 0:
        tell("Waiting a minute, until no function has a copy of the old key.")
        with if_cut_short("The old key may work until that minute is over."):
            time.sleep(vault.CACHE_SECONDS)
        tell(
            "The old key and its sessions no longer work. API keys that it made still do: "
            "check `hookferry key list`."
        )
