"""From a session to its ledger."""

from ctxlint.config import Config
from ctxlint.trace.carry import NO_SOURCES, OUTPUT, UNATTRIBUTED, attribute
from ctxlint.trace.ledger import Account, Ledger, open_account
from ctxlint.trace.model import Agent, Request, Session
from ctxlint.trace.polls import find_polls
from ctxlint.trace.rebuilds import find_rebuilds


def ledger_of(session: Session, config: Config) -> Ledger:
    accounts = [open_account(agent, config) for agent in session.agents if agent.requests]
    for account in accounts:
        attribute(account)
        find_rebuilds(account, session)
        find_polls(account)
    unlisted = [_unlisted(session, request, config) for request in session.unlisted]
    refused = [open_account(agent, config) for agent in session.refused]
    return Ledger(session, config, accounts, unlisted, refused)


def _unlisted(session: Session, request: Request, config: Config) -> Account:
    agent = Agent("unlisted", session.agents[0].path, [request], lifetimes_known=True)
    account = open_account(agent, config)
    output = account.steps[0].output_ite
    account.source_tokens = NO_SOURCES.copy()
    account.sources = account.source_tokens | {OUTPUT: output, UNATTRIBUTED: account.ite - output}
    return account
