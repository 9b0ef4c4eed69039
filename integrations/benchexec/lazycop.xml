<?xml version="1.0"?>
<!-- Written by `lazycop integrate`, and yours to edit. -->
<benchmark tool="lazycop_benchexec.tool" timelimit="10 s" memlimit="4 GB" cpuCores="1">
  <option name="--statistics"/>
  <rundefinition name="default"/>
  <tasks name="problems">
    <include>problems/*.p</include>
    <include>problems/*/*.p</include>
  </tasks>
  <columns>
    <column title="SZS status">status</column>
    <column title="winner">winner</column>
  </columns>
</benchmark>
