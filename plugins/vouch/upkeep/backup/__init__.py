"""Backups: one checksummed file that restores into any store, in this release and every later one."""

from vouch.upkeep.backup.keeping import KeptBackup, back_up_now, list_backups, scheduled_backup
from vouch.upkeep.backup.restoring import Restored, restore
from vouch.upkeep.backup.writing import Backup, back_up

__all__ = ["Backup", "KeptBackup", "Restored", "back_up", "back_up_now", "list_backups", "restore", "scheduled_backup"]
