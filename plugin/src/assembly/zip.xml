<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>zip</id>
  <formats>
    <format>zip</format>
  </formats>
  <baseDirectory>millrace</baseDirectory>
  <fileSets>
    <fileSet>
      <directory>${plugin.folder}</directory>
      <outputDirectory/>
    </fileSet>
  </fileSets>
  <files>
    <file>
      <source>../LICENSE</source>
    </file>
  </files>
</assembly>
