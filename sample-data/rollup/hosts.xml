<report_def>
  <!-- One row for each host and period. -->
  <dataset name="load">
    <source>
      <sql><![CDATA[
        SELECT host, loadavg FROM samples WHERE taken >= $P{begin_time} AND taken < $P{end_time} ORDER BY taken
      ]]></sql>
    </source>
    <param name="dst_table_name">'host_load'</param>
    <param name="busy">4</param>
    <innerfield name="minute_load" class="double">get(split(source.$F{loadavg}, ' '), 0)</innerfield>

    <field name="period" class="timestamp">$P{begin_time}</field>
    <field name="host" class="string">source.$F{host}</field>
    <field name="samples" class="int">count(*)</field>
    <field name="mean_load" class="double">avg($F{minute_load})</field>
    <field name="state" class="string">
      <case><pred>max($F{minute_load}) > $P{busy}</pred>'busy'</case>
      <otherwise>'calm'</otherwise>
    </field>
    <group>$F{host}</group>
  </dataset>

  <!-- One row for each sample. A counter's first step needs the sample before the period, which the filter then drops. -->
  <dataset name="traffic">
    <source>
      <sql><![CDATA[
        SELECT taken, host, bytes_sent FROM samples WHERE taken >= $P{look_back} AND taken < $P{end_time} ORDER BY taken
      ]]></sql>
    </source>
    <param name="dst_table_name">'host_traffic'</param>
    <param name="show_group_detail">true</param>
    <param name="look_back">minioffset($P{begin_time}, -15)</param>

    <field name="taken" class="timestamp">source.$F{taken}</field>
    <field name="host" class="string">source.$F{host}</field>
    <field name="megabytes" class="double">delta(source.$F{bytes_sent}) / 1e6</field>
    <group>$F{host}</group>
    <filter><![CDATA[ $F{taken} >= $P{begin_time} && $F{megabytes} != 'INF' ]]></filter>
  </dataset>
</report_def>
