<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-syncscope">
    <comment>SyncScope recording</comment>
    <sub-class-of type="application/json"/>
    <icon name="syncscope"/>
    <glob pattern="*.syncscope"/>
  </mime-type>
</mime-info>
