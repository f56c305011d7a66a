"""Backups: one checksummed file that restores into any store, in this release and every later one."""

from vouch.backup.restorer import Restored, restore
from vouch.backup.rotation import KeptBackup, back_up_now, list_backups, scheduled_backup
from vouch.backup.writer import Backup, back_up

__all__ = ["Backup", "KeptBackup", "Restored", "back_up", "back_up_now", "list_backups", "restore", "scheduled_backup"]
