<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>tally</groupId><artifactId>tally-feeder-parent</artifactId><version>1.0.0</version></parent>

  <artifactId>packaging</artifactId>
  <packaging>pom</packaging>
  <description>The installed tree and the .deb.</description>

  <dependencies>
    <dependency><groupId>tally</groupId><artifactId>feeder-agent</artifactId><version>${project.version}</version></dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-clean-plugin</artifactId>
        <executions>
          <!-- A jar left from an earlier build would end up on the class path and in the .deb. -->
          <execution><id>fresh-tree</id><phase>prepare-package</phase><goals><goal>clean</goal></goals></execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>jars</id><phase>prepare-package</phase><goals><goal>copy-dependencies</goal></goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputDirectory>${project.build.directory}/tally-feeder/lib</outputDirectory>
            </configuration>
          </execution>
          <execution>
            <id>natives</id><phase>prepare-package</phase><goals><goal>unpack-dependencies</goal></goals>
            <configuration>
              <includeArtifactIds>jna,jSerialComm</includeArtifactIds>
              <includes>com/sun/jna/linux-*/*.so,Linux/**</includes>
              <outputDirectory>${project.build.directory}/unpacked</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId><artifactId>exec-maven-plugin</artifactId><version>3.6.2</version>
        <executions>
          <execution>
            <phase>package</phase><goals><goal>exec</goal></goals>
            <configuration>
              <executable>${project.basedir}/stage</executable>
              <environmentVariables><JAVA_HOME>${java.home}</JAVA_HOME></environmentVariables>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>org.vafer</groupId><artifactId>jdeb</artifactId><version>1.14</version>
        <executions>
          <execution>
            <phase>package</phase><goals><goal>jdeb</goal></goals>
            <configuration>
              <deb>${project.build.directory}/tally-feeder_${project.version}_all.deb</deb>
              <controlDir>${project.basedir}/debian</controlDir>
              <skipPOMs>false</skipPOMs>
              <attach>false</attach>
              <dataSet>
                <data>
                  <type>directory</type><src>${project.build.directory}/tally-feeder</src>
                  <includes>lib/**,native/**</includes>
                  <mapper><type>perm</type><prefix>/usr/lib/tally-feeder</prefix><filemode>644</filemode><dirmode>755</dirmode></mapper>
                </data>
                <data>
                  <type>directory</type><src>${project.build.directory}/tally-feeder/bin</src>
                  <mapper><type>perm</type><prefix>/usr/lib/tally-feeder/bin</prefix><filemode>755</filemode></mapper>
                </data>
                <data><type>link</type><linkName>/usr/bin/tally-feeder</linkName><linkTarget>../lib/tally-feeder/bin/tally-feeder</linkTarget></data>
                <!-- The archive fits one JRE build, so the package makes it where it is installed. -->
                <data><type>link</type><linkName>/usr/lib/tally-feeder/classes.jsa</linkName><linkTarget>/var/cache/tally-feeder/classes.jsa</linkTarget></data>
                <data><type>file</type><src>${project.basedir}/../systemd/tally-feeder.service</src><mapper><type>perm</type><prefix>/usr/lib/systemd/system</prefix><filemode>644</filemode></mapper></data>
                <data><type>file</type><src>${project.basedir}/../systemd/tally-feeder-sink.service</src><mapper><type>perm</type><prefix>/usr/lib/systemd/system</prefix><filemode>644</filemode></mapper></data>
                <data><type>file</type><src>${project.basedir}/share/60-tally-feeder.rules</src><mapper><type>perm</type><prefix>/usr/lib/udev/rules.d</prefix><filemode>644</filemode></mapper></data>
                <data><type>file</type><src>${project.build.directory}/generated/tally-feeder.conf</src><mapper><type>perm</type><prefix>/usr/share/tally-feeder</prefix><filemode>644</filemode></mapper></data>
                <data><type>file</type><src>${project.build.directory}/generated/tally-feeder-sink.conf</src><mapper><type>perm</type><prefix>/usr/share/tally-feeder</prefix><filemode>644</filemode></mapper></data>
                <data><type>file</type><src>${project.build.directory}/generated/tally-feeder.1.gz</src><mapper><type>perm</type><prefix>/usr/share/man/man1</prefix><filemode>644</filemode></mapper></data>
                <data><type>file</type><src>${project.build.directory}/generated/changelog.gz</src><mapper><type>perm</type><prefix>/usr/share/doc/tally-feeder</prefix><filemode>644</filemode></mapper></data>
                <data><type>file</type><src>${project.build.directory}/generated/copyright</src><mapper><type>perm</type><prefix>/usr/share/doc/tally-feeder</prefix><filemode>644</filemode></mapper></data>
                <data><type>file</type><src>${project.build.directory}/generated/tally-feeder.bash</src><dst>/usr/share/bash-completion/completions/tally-feeder</dst><mapper><type>perm</type><filemode>644</filemode></mapper></data>
                <data><type>file</type><src>${project.basedir}/share/lintian-overrides</src><dst>/usr/share/lintian/overrides/tally-feeder</dst><mapper><type>perm</type><filemode>644</filemode></mapper></data>
              </dataSet>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
