<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>tally</groupId>
  <artifactId>tally-feeder-parent</artifactId>
  <version>1.3.0</version>
  <packaging>pom</packaging>
  <description>Signs a receiver's aircraft receptions and feeds them to relays of the Tally network.</description>
  <licenses>
    <license><name>MIT</name></license>
  </licenses>

  <modules>
    <module>feeder-beast</module>
    <module>feeder-agent</module>
    <module>packaging</module>
  </modules>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <project.build.outputTimestamp>2027-01-04T00:00:00Z</project.build.outputTimestamp>
    <jna.version>5.19.1</jna.version>
    <jserialcomm.version>2.11.4</jserialcomm.version>
    <jmh.version>1.37</jmh.version>
    <slf4j.version>2.0.17</slf4j.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId><artifactId>jspecify</artifactId><version>1.0.0</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId><version>5.14.4</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin><artifactId>maven-clean-plugin</artifactId><version>3.5.0</version></plugin>
        <plugin><artifactId>maven-dependency-plugin</artifactId><version>3.8.1</version></plugin>
        <plugin><artifactId>maven-install-plugin</artifactId><version>3.1.4</version></plugin>
        <plugin><artifactId>maven-resources-plugin</artifactId><version>3.3.1</version></plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId><version>3.4.2</version>
          <configuration>
            <archive>
              <addMavenDescriptor>false</addMavenDescriptor>
              <manifest>
                <addDefaultEntries>false</addDefaultEntries>
              </manifest>
            </archive>
          </configuration>
        </plugin>
        <plugin>
          <groupId>org.codehaus.mojo</groupId><artifactId>exec-maven-plugin</artifactId><version>3.6.2</version>
          <executions>
            <execution>
              <!-- A jar records its files' modes, which would make it depend on the builder's umask. -->
              <id>same-modes</id><phase>prepare-package</phase><goals><goal>exec</goal></goals>
              <configuration>
                <executable>chmod</executable>
                <commandlineArgs>-R u=rwX,go=rX target/classes</commandlineArgs>
              </configuration>
            </execution>
          </executions>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId><version>3.5.4</version>
          <configuration>
            <!-- Without the launcher, the libraries unpack their native parts: keep that inside target/. -->
            <argLine>-Djava.io.tmpdir="${project.build.directory}" -Duser.home="${project.build.directory}" --enable-native-access=ALL-UNNAMED</argLine>
            <systemPropertyVariables>
              <!-- On a thread of its own, a test that spins is stopped too. -->
              <junit.jupiter.execution.timeout.default>5 m</junit.jupiter.execution.timeout.default>
              <junit.jupiter.execution.timeout.thread.mode.default>SEPARATE_THREAD</junit.jupiter.execution.timeout.thread.mode.default>
            </systemPropertyVariables>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId><version>3.14.1</version>
          <executions>
            <execution>
              <id>default-compile</id>
              <configuration>
                <showWarnings>true</showWarnings>
                <compilerArgs>
                  <arg>-Xlint:all,-processing,-classfile</arg>
                  <arg>-Werror</arg>
                  <!-- Concatenation through method handles costs start-up time and memory. -->
                  <arg>-XDstringConcat=inline</arg>
                  <arg>-XDcompilePolicy=simple</arg>
                  <arg>--should-stop=ifError=FLOW</arg>
                  <arg>-Xplugin:ErrorProne -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=tally -Xep:EnumOrdinal:OFF -Xep:ByteBufferBackingArray:OFF</arg>
                </compilerArgs>
                <annotationProcessorPaths>
                  <path><groupId>com.google.errorprone</groupId><artifactId>error_prone_core</artifactId><version>2.42.0</version></path>
                  <path><groupId>com.uber.nullaway</groupId><artifactId>nullaway</artifactId><version>0.12.10</version></path>
                </annotationProcessorPaths>
              </configuration>
            </execution>
          </executions>
        </plugin>
      </plugins>
    </pluginManagement>
    <plugins>
      <plugin>
        <groupId>com.diffplug.spotless</groupId><artifactId>spotless-maven-plugin</artifactId><version>3.5.0</version>
        <configuration>
          <java>
            <includes><include>src/*/java/**/*.java</include></includes>
            <palantirJavaFormat><version>2.89.0</version></palantirJavaFormat>
          </java>
        </configuration>
        <executions>
          <execution><phase>verify</phase><goals><goal>check</goal></goals></execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-checkstyle-plugin</artifactId><version>3.6.0</version>
        <configuration>
          <configLocation>${maven.multiModuleProjectDirectory}/.mvn/checkstyle.xml</configLocation>
          <sourceDirectories><directory>src/main/java</directory></sourceDirectories>
          <testSourceDirectories><directory>src/test/java</directory><directory>src/bench/java</directory></testSourceDirectories>
          <includeTestSourceDirectory>true</includeTestSourceDirectory>
          <consoleOutput>true</consoleOutput>
        </configuration>
        <dependencies>
          <dependency><groupId>com.puppycrawl.tools</groupId><artifactId>checkstyle</artifactId><version>12.3.1</version></dependency>
        </dependencies>
        <executions>
          <execution><phase>verify</phase><goals><goal>check</goal></goals></execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
