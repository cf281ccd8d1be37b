import click

from core.errors import NotFound
from core.settings import Settings
from core.store import Model, Store
from core.store.checking.audit import Audit, Busy, Findings
from core.store.checking.inventory import Inventory, settle
from core.store.embedded.alerts import accept_lost_writes, standing_alerts
from web.commands import open_store
from web.commands._shared import counted, open_models, progress_bar

_FAULTY, _UNSURE = 1, 3  # click exits with 2 on a wrong option


@click.command()
@click.option("--model", "model_name", help="Check only this model.")
@click.option("--repair", is_flag=True, help="Make the counts agree with the sentences.")
def command(model_name: str | None, repair: bool) -> None:
    """Verify every count against the stored sentences. The server may keep running.

    It exits with 1 if a fault remains, and with 3 if a model changed too fast to be judged.
    """
    store = open_store() if model_name is None else open_models(only=model_name)
    chosen = [store.models.get(model_name)] if model_name is not None else None
    inventory = Inventory(store)
    outcomes = [] if chosen else [_check_orphans(store, inventory, repair)]
    outcomes += [_check_model(store, model, inventory, repair) for model in chosen or store.models.all()]
    if len(outcomes) == 1 and not chosen:
        click.echo("There are no models.")
    settings = Settings.from_environment()
    if repair:
        accept_lost_writes(settings)
    if _FAULTY in outcomes:
        raise click.ClickException("Faults were found. Run xiawen check --repair to mend them.")
    if alerts := standing_alerts(settings):
        raise click.ClickException(" ".join(map(str, alerts)))
    if _UNSURE in outcomes:
        click.get_current_context().exit(_UNSURE)


def _check_orphans(store: Store, inventory: Inventory, repair: bool) -> int:
    orphans = inventory.orphans()
    for orphan in orphans:
        if orphan.has_sentences:
            found, remedy = "sentences of a model that has lost its name", f"now the private model {orphan.name}"
        else:
            found, remedy = "keys left by a deleted model", "removed"
        if repair:
            settle(store, orphan)
        click.echo(f"{orphan.model_id}: {found}{f', {remedy}' if repair else ''}.")
    return _FAULTY if orphans and not repair else 0


def _check_model(store: Store, model: Model, inventory: Inventory, repair: bool) -> int:
    audit = Audit(store, model, inventory.keys[model.id], repair)
    try:
        with progress_bar(f"Checking {model.name}", audit.size()) as reach:
            findings = audit.run(reach)
    except NotFound:
        click.echo(f"{model.name}: deleted meanwhile.")
        return 0
    except Busy as busy:
        if audit.findings.faults:
            _tell(model, audit.findings, repair)
        click.echo(str(busy), err=True)
        return _FAULTY if audit.findings.faults and not repair else _UNSURE
    if not findings.faults:
        click.echo(f"{model.name}: the counts agree with its {counted(audit.size(), 'sentence')}.")
        return 0
    _tell(model, findings, repair)
    return 0 if repair else _FAULTY


def _tell(model: Model, findings: Findings, repair: bool) -> None:
    kinds = ", ".join(f"{kind} {count:,}" for kind, count in findings.faults.most_common())
    click.echo(
        f"{model.name}: {counted(findings.faults.total(), 'fault')} {'repaired' if repair else 'found'}: {kinds}."
    )
    for remains in findings.unreadable if repair else ():
        click.echo(f"  Removed as unreadable: {remains.decode(errors='replace')!r}")
